"""Matches in a room: their ends, rematches, the wait between rounds, and leavers."""

import pytest

from cardhall_protocol import commands
from cardhall_protocol.errors import Refused
from cardhall_server.room.rules import bots
from support.rooms import Bench


def quick_rounds(**options):
    """Seat 0 wins each round with its first move, and seat 1 pays 2."""
    return Bench("paodekuai", ["3S", "4S"], first=0, seats=2, **options).begin()


def kinds(events):
    return [event["t"] for event in events]


def test_a_match_ends_after_its_rounds_in_the_step_of_the_last():
    room = quick_rounds(match_rounds=2)
    room.move(0)
    assert not room.seen("match_over")
    room.ready(0, 1)

    room.move(0)

    assert kinds(room.last_step())[-2:] == ["round_over", "match_over"]
    over = room.seen("match_over")[0]
    assert (over["reason"], over["totals"], over["ranks"]) == ("rounds", [4, -4], [1, 2])
    assert (over["first_round"], over["last_round"], over["secrets"]) == (1, 2, [])
    assert room.snapshot()["last_match"] == over


def test_a_rematch_needs_everyone_and_starts_from_nothing():
    room = quick_rounds(match_rounds=1, next_round_seconds=5)
    room.move(0)
    room.ready(0)
    room.wait(30)
    assert not room.state.round.playing

    room.ready(1)

    start = room.seen("round_start")[-1]
    assert (start["round"], start["match"], start["match_round"]) == (2, 2, 1)
    assert room.snapshot()["totals"] == [0, 0]


@pytest.mark.parametrize("options", [{"rounds": 1}, {"match_rounds": 1, "matches": 1}])
def test_the_match_ends_before_the_room_closes(options):
    room = quick_rounds(**options)

    room.move(0)

    assert kinds(room.last_step())[-3:] == ["round_over", "match_over", "room_closed"]
    assert room.restored() == room.state


def test_the_next_round_comes_by_the_clock_and_nobody_loses_a_seat():
    room = quick_rounds(match_rounds=3, next_round_seconds=90)
    room.move(0)
    room.ready(0)
    room.disconnect(1)

    room.wait(89)
    assert not room.state.round.playing
    room.wait(1)

    assert room.seen("round_over")[0]["players"] == list(room.state.round.pool.players)
    assert room.state.round.playing
    assert not room.seen("ready_clock")


def test_the_next_round_comes_at_once_when_all_are_ready():
    room = quick_rounds(match_rounds=3, next_round_seconds=90)
    room.move(0)

    room.ready(0, 1)

    assert room.state.round.playing
    assert "start_deadline_ms" not in room.snapshot()


def test_an_outage_takes_no_time_from_the_wait_for_the_next_round():
    room = quick_rounds(match_rounds=3, next_round_seconds=5)
    room.move(0)

    room.restart(after_seconds=60, connected=["ann"])

    room.wait(4.9)
    assert not room.state.round.playing
    room.wait(0.1)
    assert room.state.round.playing


def test_a_bot_keeps_a_leavers_seat_from_round_to_round_until_the_player_is_back():
    room = quick_rounds(match_rounds=3, on_leave="bot")
    room.leave(1)
    room.move(0)
    with pytest.raises(Refused, match="Every seat"):
        room.sit("eve")
    room.ready(0)
    assert room.state.round.playing

    room.sit("bob")

    back = room.snapshot("bob")
    assert (back["seat"], back["view"]["hand"], back["totals"]) == (1, ["4S"], [2, -2])
    assert not back["seats"][1]["autoplay"]


def test_one_who_is_gone_at_the_end_ranks_last_whatever_the_bot_scored():
    room = quick_rounds(match_rounds=1, on_leave="bot")

    room.leave(0)
    room.wait(0)

    over = room.seen("match_over")[0]
    assert (over["totals"], over["ranks"], over["winners"]) == ([2, -2], [2, 1], [1])
    assert over["left"] == [0]
    assert room.snapshot()["seats"][0] is None


@pytest.mark.parametrize("on_leave", ["forfeit", "end"])
@pytest.mark.parametrize("in_a_round", [True, False])
def test_leaving_forfeits_a_match_that_no_bot_plays_on(on_leave, in_a_round):
    room = quick_rounds(match_rounds=3, on_leave=on_leave)
    room.move(0)
    if in_a_round:
        room.ready(0, 1)

    room.leave(0)

    over = room.seen("match_over")[0]
    assert (over["reason"], over["left"], over["ranks"]) == ("forfeit", [0], [2, 1])
    assert over["players"] == ["ann", "bob"]
    assert room.restored() == room.state


def test_a_bot_of_a_running_match_stays():
    room = Bench("paodekuai", ["3S", "4S"], first=0, seats=2, match_rounds=2)
    room.sit("ann", ready=True)
    room.add_bot()
    room.move(0)

    with pytest.raises(Refused, match="match_over"):
        bots.remove(room.room, "ann", commands.RemoveBot(room=""))


def test_a_round_that_ends_at_its_deal_has_a_step_apart_from_the_round_before():
    blinds = {"stack": 20, "small_blind": 10, "big_blind": 10, "double_every": 1}
    table = {"seats": 3, "min_seats": 2, "ring": True, "match_rounds": 6, "pause_seconds": 0}
    kitty = ["2C", "7D", "9C", "3D", "4S"]
    room = Bench("holdem", ["AS AH", "KS KH", ""], kitty=kitty, bot_seconds=1, **table, **blinds)
    room.sit("ann", ready=True)
    room.add_bot()
    room.wait(10)
    room.sit("eve")

    room.leave(0)

    assert [each.ended.pool.round for each in room.journal if each.ended] == [1, 2]
