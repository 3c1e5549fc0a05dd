"""No secret is shown while cards that it would give away are still to be played."""

import json
from typing import Annotated

import pytest
from msgspec import msgpack

from cardhall_engine import Cards, FaceUp, Fault, check, shuffle
from cardhall_engine.registry import GAMES
from cardhall_server.room import serialization
from cardhall_server.room.summary import summary_of
from support.eights import eights
from support.rooms import Bench, on_the_wire
from support.shoe import shoe_game


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setitem(GAMES, "shoe", shoe_game())
    return Bench("shoe", hands=None, match_rounds=2, pause_seconds=0).begin()


def first_round_in_history(room):
    summary = summary_of(room.first_checkpoint, [sealed.data for sealed in room.journal])
    round = next(sealed.ended for sealed in room.journal if sealed.ended)
    return on_the_wire(summary.round_for("ann", round))


def test_a_shoe_that_lasts_is_revealed_only_after_the_match(room):
    secret = room.state.round.secret
    room.play_out()
    room.wait(5)

    told = [room.steps("ann"), room.snapshot("ann"), history := first_round_in_history(room)]
    assert secret not in json.dumps(told)
    assert (history["cards"], history["result"]["hands"]) == (None, None)
    assert f'"{room.state.round.table.shoe[-1]}"' not in json.dumps(history)
    assert room.snapshot()["reveal_after"] == "match"

    room.play_out()

    assert room.seen("match_over")[0]["secrets"][0] == secret
    history = first_round_in_history(room)
    assert shuffle.commitment(history["pool"], history["secret"]) == history["commitment"]


def test_a_stored_room_that_revealed_each_round_reveals_no_more(room):
    checkpoint = msgpack.decode(room.first_checkpoint) | {"seed": ""}

    state = serialization.restore(msgpack.encode(checkpoint), [])

    assert not state.options.reveal


@pytest.mark.parametrize(
    ("declared", "after"),
    [(Cards, "match"), (tuple[int, ...], "match"), (Annotated[Cards, FaceUp], "round")],
)
def test_any_field_of_a_match_puts_revealing_off_unless_it_is_face_up(declared, after):
    assert shoe_game(declared).reveal_after == after


def test_of_the_built_in_games_only_holdem_reveals_late():
    assert [name for name, game in GAMES.items() if game.reveal_after == "match"] == ["holdem"]


def test_check_finds_a_shoe_that_is_called_face_up():
    check(shoe_game(), rounds=30)

    with pytest.raises(Fault, match=r"leak: Match\.shoe carries unseen cards into the table's"):
        check(shoe_game(Annotated[Cards, FaceUp]), rounds=30)


def test_a_winner_must_have_a_seat_in_a_game_with_no_match_too(monkeypatch):
    monkeypatch.setitem(GAMES, "eights", eights('"won", winners,', '"won", (-1,),'))

    with pytest.raises(ValueError, match="not a seat"):
        Bench("eights").begin().play_out()
