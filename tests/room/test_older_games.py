"""Games that were written for the first release, in a room that has gained matches."""

from dataclasses import replace

import pytest

from cardhall_engine.registry import GAMES, game_from
from support.eights import eights
from support.rooms import Bench


def test_an_older_game_keeps_an_option_and_an_event_whose_names_rooms_have_gained(monkeypatch):
    game = eights(
        "    @property\n",
        "    match_rounds: int = 1\n\n    @property\n",
        'tag="drew"',
        'tag="match_over"',
    )
    monkeypatch.setitem(GAMES, "eights", game)
    room = Bench("eights", rounds=1).begin()

    room.play_out()

    assert room.state.closed
    assert room.state.last_match is None
    assert room.restored() == room.state


def test_only_an_older_game_may_have_a_winner_with_no_seat(monkeypatch):
    game = eights('"won", winners,', '"won", (-1,),')
    monkeypatch.setitem(GAMES, "eights", game)
    room = Bench("eights").begin()
    room.play_out()
    assert room.seen("round_over")[0]["winners"] == [-1]

    monkeypatch.setitem(GAMES, "eights", replace(game, min_seats=2))
    with pytest.raises(ValueError, match="not a seat"):
        Bench("eights").begin().play_out()


def test_an_older_game_keeps_a_class_variable_with_the_name_of_a_later_option(monkeypatch):
    monkeypatch.setitem(GAMES, "eights", None)
    eights(
        "Literal\n",
        "ClassVar, Literal\n",
        "    @property\n",
        "    min_seats: ClassVar[int] = 2\n\n    @property\n",
    )
    game_from("eights:GAME")
    room = Bench("eights").begin()

    room.play_out()

    assert room.restored().options.min_seats == 2
