"""Nobody is dealt in who isn't there, wipes the totals, or stalls the table."""

import pytest

from cardhall_protocol import commands
from cardhall_protocol.errors import Refused
from cardhall_server.room.rules import bots
from support.rooms import Bench


@pytest.fixture
def room():
    """After a round that ann won, and bob and cy lost."""
    room = Bench("paodekuai", ["3S", "4S 5S", "6S 7S 8S"], first=0, seats=3).begin()
    room.play_out()
    return room


def scores(room):
    return {seat["player"]: seat["score"] for seat in room.snapshot()["seats"] if seat}


def test_the_same_people_keep_their_totals_and_seats(room):
    before = scores(room)
    room.leave(1)
    room.leave(2)

    room.sit("cy")
    room.sit("bob")

    assert list(scores(room).items()) == list(before.items())
    assert room.seen("player_joined")[-1]["totals"] == list(before.values()) != [0, 0, 0]
    assert room.restored() == room.state


def test_a_visit_by_someone_else_wipes_nothing(room):
    before = scores(room)
    room.leave(2)
    room.sit("eve")
    assert set(scores(room).values()) == {0}
    room.leave(2)

    room.sit("cy")

    assert scores(room) == before


def test_a_round_that_a_stand_in_starts_and_leaves_wipes_nothing(room):
    before = scores(room)
    room.ready(0, 1)
    room.leave(2)
    room.sit("stand-in", ready=True)
    room.leave(2)

    room.sit("cy")

    assert scores(room) == before


def test_totals_start_again_once_a_newcomer_is_dealt_in(room):
    room.leave(2)
    room.sit("eve")

    room.ready(0, 1, 2)
    room.play_out()

    over = room.seen("round_over")[-1]
    assert over["totals"] == over["scores"]


def test_taking_a_bot_away_and_adding_it_again_wipes_nothing():
    room = Bench("paodekuai", ["4S 5S", "3S"], first=1, seats=2)
    room.sit("ann", ready=True)
    room.add_bot()
    room.play_out()
    before = scores(room)

    room.leave(1)
    room.add_bot()

    assert scores(room) == before != {"ann": 0, "bot-1": 0}


def test_leaving_and_joining_does_not_set_the_ready_clock_back(room):
    room.ready(0, 1)
    room.wait(45)

    room.leave(2)
    room.sit("cy")

    assert room.state.clocks.ready_deadline_ms == room.room.now_ms + 15_000
    assert room.restored() == room.state


def test_two_people_cannot_take_turns_at_stalling(room):
    room.ready(0)
    room.wait(59)
    room.ready(1)
    room.leave(2)
    room.ready(1, ready=False)
    room.sit("cy")

    room.wait(1)

    assert list(scores(room)) == ["ann"]


def test_whoever_holds_the_table_up_may_take_a_bot_away_only_once():
    room = Bench("paodekuai", seats=3)
    room.sit("ann", ready=True)
    room.sit("bob")
    room.add_bot()
    bots.remove(room.room, "bob", commands.RemoveBot(room=""))
    room.add_bot()

    with pytest.raises(Refused, match="Get ready"):
        bots.remove(room.room, "bob", commands.RemoveBot(room=""))


def test_a_ready_player_who_drops_as_anothers_time_ends_keeps_the_seat(room):
    room.ready(0, 1)
    room.wait(59.5)
    room.disconnect(1)

    room.wait(1)

    assert list(scores(room)) == ["ann", "bob"]


def test_a_restart_takes_no_time_from_those_who_were_ready(room):
    room.ready(0, 1)
    room.wait(58)
    room.restart(after_seconds=3)
    room.sit("ann")

    room.wait(30)

    assert "bob" in scores(room)


def test_a_newcomer_has_the_whole_ready_clock(room):
    room.ready(0, 1)
    room.wait(60)

    room.sit("eve")

    assert room.state.clocks.ready_deadline_ms == room.room.now_ms + 60_000


def test_whoever_let_the_ready_clock_run_out_comes_back_ready(room):
    room.ready(0, 1)
    room.wait(60)

    room.sit("cy")

    assert room.state.round.playing
    room.play_out()
    room.ready(0)
    assert room.state.clocks.ready_deadline_ms == room.room.now_ms + 60_000


@pytest.fixture
def all_but_one_gone():
    room = Bench()
    for seat, player in enumerate(("ann", "bob", "cy")):
        room.sit(player, ready=True)
        room.disconnect(seat)
    room.sit("di", ready=True)
    return room


def test_a_round_starts_when_the_last_who_dropped_is_back(all_but_one_gone):
    for player in ("ann", "bob", "cy"):
        assert not all_but_one_gone.state.round.playing
        all_but_one_gone.sit(player)

    assert all_but_one_gone.state.round.playing


def test_those_who_stay_away_lose_their_seats_to_the_ready_clock(all_but_one_gone):
    all_but_one_gone.wait(60)

    assert list(scores(all_but_one_gone)) == ["di"]
    assert all_but_one_gone.seen("round_start") == []
