"""Offers and shuffles in mid-round, at a table of Colours."""

import pytest

from cardhall_engine import shuffle
from cardhall_engine.registry import GAMES
from cardhall_protocol.errors import Refused
from support import colours
from support.rooms import Bench


@pytest.fixture(autouse=True)
def _colours(monkeypatch):
    monkeypatch.setitem(GAMES, "colours", colours.GAME)


@pytest.fixture
def twins():
    """Seat 0 has played a red 5, and seat 2 holds its twin."""
    hands = ["R5 G1 G2", "Y1 Y2 Y3", "R5 B1 B2"]
    room = Bench("colours", hands, first=0, kitty=["R9", "B7", "B8", "B9"], seats=3).begin()
    room.move(0, {"t": "play", "card": "R5"})
    return room


def test_nobody_else_can_tell_that_an_offer_was_made(twins):
    assert [event["to"] for event in twins.seen("offer", "cy")] == [[2]]
    assert twins.seen("offer", "bob") == twins.seen("offer") == []
    assert twins.snapshot()["waiting_for"]["seats"] == [1]


def test_an_offer_outlives_a_restart_under_its_number(twins):
    number = twins.snapshot("cy")["offer"]["prompt"]

    twins.restart(after_seconds=60, connected=["cy"])

    assert twins.seen("offer", "cy")[-1]["prompt"] == number
    twins.move(2, {"t": "jump_in", "card": "R5"}, number)
    assert twins.snapshot("cy")["view"]["hand"] == ["B1", "B2"]


def test_the_move_that_comes_first_makes_the_other_stale(twins):
    number = twins.state.round.offers[2].prompt

    twins.move(2, {"t": "jump_in", "card": "R5"}, number)

    with pytest.raises(Refused) as refused:
        twins.move(1, {"t": "draw"}, number)
    assert refused.value.code == "stale_prompt"
    assert twins.move(2, {"t": "jump_in", "card": "R5"}, number) == twins.state.seq


def test_a_jump_that_comes_after_the_next_card_is_late_and_not_wrong():
    hands = ["R5 G1 G2", "R6 Y2 Y3", "G5 G6 G7", "R5 R6 B2"]
    room = Bench("colours", hands, first=0, kitty=["R9", "B7", "B8", "B9"], seats=4).begin()
    room.move(0, {"t": "play", "card": "R5"})
    number = room.state.round.offers[3].prompt
    room.move(1, {"t": "play", "card": "R6"})

    with pytest.raises(Refused) as refused:
        room.move(3, {"t": "jump_in", "card": "R5"}, number)

    assert refused.value.code == "stale_prompt"


def test_a_shuffle_in_mid_round_is_secret_and_follows_from_the_rounds_commitment():
    room = Bench("colours", seats=4).begin()
    while not room.seen("shuffled"):
        seat, prompt = next(iter(room.state.round.prompts.items()))
        plays = len(room.state.round.table.hands[seat]) > 3
        bot = room.room.bots.choose(
            "normal", room.state.round.table, seat, prompt, room.room.random
        )
        room.move(seat, bot if plays else {"t": "draw" if "draw" in prompt.moves else "pass"})
    assert all("cards" not in event for event in room.seen("shuffled", "ann"))
    assert room.restored().round.shuffles == room.state.round.shuffles

    room.leave(0)
    while room.state.round.playing:
        room.wait(20)

    start, over = room.seen("round_start")[0], room.seen("round_over")[0]
    assert len(over["shuffles"]) == len(room.seen("shuffled"))
    for number, cards in enumerate(map(tuple, over["shuffles"]), 1):
        made = shuffle.reshuffled(cards, over["pool"], number, over["secret"], start["entropy"])
        assert made == cards
