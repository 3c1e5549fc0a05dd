"""Within a round: turns of several moves, pauses, and a move's numbers."""

import pytest

import gin_rummy
from cardhall_engine.registry import GAMES
from cardhall_protocol.errors import Refused
from support.rooms import Bench, on_the_wire


def hearts(**options):
    return Bench("hearts", ["2C", "3C", "4C", "QS"], **options).begin()


def test_a_trick_rests_on_the_table_also_through_an_outage():
    room = hearts(pause_seconds=2)
    while room.state.round.prompts:
        room.move(next(iter(room.state.round.prompts)))
    assert room.snapshot()["waiting_for"]["seats"] == []

    room.restart(after_seconds=60, connected=["ann"])

    room.wait(1.9)
    assert not room.seen("trick_won")
    room.wait(0.1)
    assert room.seen("trick_won")


@pytest.fixture
def gin(monkeypatch):
    """At the start of a turn in which a seat draws and then discards."""
    monkeypatch.setitem(GAMES, "gin_rummy", gin_rummy.GAME)
    room = Bench("gin_rummy", turn_seconds=20).begin()
    while not room.seen("discarded"):
        room.move(next(iter(room.state.round.prompts)))
    return room


def test_the_moves_of_one_turn_share_its_clock(gin):
    [(seat, draw)] = gin.state.round.prompts.items()
    gin.wait(15)

    gin.move(seat)

    discard = gin.state.round.prompts[seat]
    assert (discard.deadline_ms, discard.timeout_ms) == (draw.deadline_ms, 5000)
    assert discard.prompt != draw.prompt
    assert on_the_wire(gin.restored()) == on_the_wire(gin.state)


def test_one_timeout_plays_a_whole_turn(gin):
    [seat] = gin.state.round.prompts

    gin.wait(20)

    assert list(gin.state.round.prompts) == [1 - seat]
    assert (len(gin.seen("timed_out")), gin.state.seats.at(seat).timeouts) == (1, 1)


def test_a_pause_that_began_while_nobody_was_there_is_no_longer_for_that():
    room = Bench("holdem", seats=3, ring=True).begin()
    room.move(0, {"t": "call"})
    room.move(1, {"t": "call"})
    room.disconnect(0, 1, 2)
    room.wait(500)
    room.leave(2)

    room.sit("ann")
    room.wait(1)

    assert room.seen("dealt")


def test_a_number_in_a_move_may_have_spaces_and_a_wrong_one_is_told_its_range():
    room = Bench("spades").begin()

    with pytest.raises(Refused, match="`tricks` is"):
        room.move(0, {"t": "bid", "tricks": "nil"})
    room.move(0, {"t": "bid", "tricks": " 3 "})

    assert room.seen("bid")[0]["tricks"] == 3
