"""A studio's game with a private view, pauses, and its own rule for leaving."""

import pytest

from cardhall_engine import Position, check
from cardhall_engine.registry import GAMES
from support.blackjack import GAME
from support.rooms import Bench

HANDS = "KH 9H", "5C 6C"
KITTY = "TS 2S 4S 2D 9D"


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setitem(GAMES, "blackjack", GAME)
    return Bench("blackjack", HANDS, kitty=KITTY.split(), bot_seconds=1).begin()


def test_check_finds_no_fault():
    assert check(GAME, rounds=100) == []


def test_a_position_plays_the_dealer_at_once():
    position = Position(GAME, *HANDS, kitty=KITTY, hands=1)
    position.move(0, "peek")
    assert [position.view(seat).hole for seat in (0, 1, None)] == ["2S", None, None]

    position.leave(1)
    position.move(0, "stand")

    assert position.view().dealer == ("TS", "2S", "4S", "2D")
    assert (position.result.scores, position.ranks) == ((3, -2), (1, 2))


def test_a_peek_is_in_one_seats_views_and_snapshot_also_after_a_restart(room):
    room.move(0, {"t": "peek"})
    room.restart(after_seconds=1, connected=("ann", "bob"))

    viewers = "ann", "bob", None
    assert ["2S" in str(room.steps(viewer)) for viewer in viewers] == [True, False, False]
    assert ["2S" in str(room.snapshot(viewer)) for viewer in viewers] == [True, False, False]


def test_a_peek_does_not_stop_the_clock(room):
    room.wait(15)
    room.move(0, {"t": "peek"})

    room.wait(5)

    assert [event["seat"] for event in room.seen("timed_out")] == [0]


def test_the_dealer_shows_a_card_after_each_pause(room):
    room.move(0)
    room.move(1)
    shown = []

    for _ in range(4):
        shown.append(len(room.seen("dealer_showed")))
        room.wait(1)

    assert shown == [0, 1, 2, 3]
    assert room.seen("round_over")[0]["scores"] == [4, -4]


def test_leaving_out_of_turn_surrenders(room):
    room.leave(1)
    room.move(0)
    room.wait(3)

    assert room.seen("round_over")[0]["scores"] == [4, -2]
