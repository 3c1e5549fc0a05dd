"""Matches in a room: their ends, rematches, clocks, seats and leavers."""

from dataclasses import replace

import pytest

import gin_rummy
from cardhall_engine.registry import GAMES, game_from
from cardhall_protocol import commands
from cardhall_protocol.errors import Refused
from cardhall_server.room import seating
from support.eights import eights
from support.rooms import Bench, on_the_wire


def quick_rounds(**options):
    """Seat 0 wins each round with its first move, and seat 1 pays 2."""
    return Bench("paodekuai", ["3S", "4S"], first=0, seats=2, **options).begin()


def hearts(**options):
    return Bench("hearts", ["2C", "3C", "4C", "QS"], **options).begin()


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
    assert not room.state.playing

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
    assert not room.state.playing
    room.wait(1)

    assert room.seen("round_over")[0]["players"] == list(room.state.pool.players)
    assert room.state.playing
    assert not room.seen("ready_clock")


def test_the_next_round_comes_at_once_when_all_are_ready():
    room = quick_rounds(match_rounds=3, next_round_seconds=90)
    room.move(0)

    room.ready(0, 1)

    assert room.state.playing
    assert "start_deadline_ms" not in room.snapshot()


def test_an_outage_takes_no_time_from_the_wait_for_the_next_round():
    room = quick_rounds(match_rounds=3, next_round_seconds=5)
    room.move(0)

    room.restart(after_seconds=60, connected=["ann"])

    room.wait(4.9)
    assert not room.state.playing
    room.wait(0.1)
    assert room.state.playing


def test_a_trick_rests_on_the_table_also_through_an_outage():
    room = hearts(pause_seconds=2)
    while room.state.prompts:
        room.move(next(iter(room.state.prompts)))
    assert room.snapshot()["waiting_for"]["seats"] == []

    room.restart(after_seconds=60, connected=["ann"])

    room.wait(1.9)
    assert not room.seen("trick_won")
    room.wait(0.1)
    assert room.seen("trick_won")


def test_a_bot_keeps_a_leavers_seat_from_round_to_round_until_the_player_is_back():
    room = quick_rounds(match_rounds=3, on_leave="bot")
    room.leave(1)
    room.move(0)
    with pytest.raises(Refused, match="Every seat"):
        room.sit("eve")
    room.ready(0)
    assert room.state.playing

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
        seating.remove_bot(room.room, "ann", commands.RemoveBot(room=""))


def test_a_short_table_starts_by_the_clock_or_as_soon_as_it_is_full():
    waiting, filled = (Bench("holdem", seats=3, min_seats=2) for _ in range(2))
    for room in waiting, filled:
        room.sit("ann", ready=True, seat=2)
        room.sit("bob", ready=True)
        room.wait(9)
        assert not room.state.playing

    waiting.wait(1)
    filled.sit("cy", ready=True)

    assert waiting.seen("round_start")[0]["counts"] == [2, 0, 2]
    assert filled.seen("round_start")[0]["counts"] == [2, 2, 2]


def test_the_start_clock_stops_for_one_who_is_no_longer_ready():
    room = Bench("holdem", seats=3, min_seats=2)
    room.sit("ann", ready=True)
    room.sit("bob", ready=True)

    room.ready(1, ready=False)
    room.wait(11)

    assert room.seen("start_clock")[-1]["deadline_ms"] is None
    assert not room.state.playing


@pytest.mark.parametrize(
    ("player", "seat", "code", "advice"),
    [
        ("bob", 2, "room_full", r"free seat \(0, 1, 3\)"),
        ("bob", 4, "bad_message", "from 0 to 3"),
        ("ann", 1, "forbidden", "Seat 2 is yours"),
    ],
)
def test_a_seat_that_cannot_be_had_is_refused(player, seat, code, advice):
    room = Bench("hearts")
    room.sit("ann", seat=2)

    with pytest.raises(Refused, match=advice) as refused:
        room.sit(player, seat=seat)

    assert (refused.value.code, room.state.seq) == (code, 1)


@pytest.mark.parametrize(
    ("game", "options", "advice"),
    [
        ("hearts", {"min_seats": 3}, "full table, so `min_seats` is 4"),
        ("holdem", {"seats": 6, "min_seats": 1}, "`min_seats` is 2 to 6"),
        ("holdem", {"seats": 6, "min_seats": 7}, "`min_seats` is 2 to 6"),
    ],
)
def test_a_game_says_how_few_seats_it_can_take(game, options, advice):
    with pytest.raises(Refused, match=advice):
        Bench(game, **options)


@pytest.fixture
def gin(monkeypatch):
    """At the start of a turn in which a seat draws and then discards."""
    monkeypatch.setitem(GAMES, "gin_rummy", gin_rummy.GAME)
    room = Bench("gin_rummy", turn_seconds=20).begin()
    while not room.seen("discarded"):
        room.move(next(iter(room.state.prompts)))
    return room


def test_the_moves_of_one_turn_share_its_clock(gin):
    [(seat, draw)] = gin.state.prompts.items()
    gin.wait(15)

    gin.move(seat)

    discard = gin.state.prompts[seat]
    assert (discard.deadline_ms, discard.timeout_ms) == (draw.deadline_ms, 5000)
    assert discard.prompt != draw.prompt
    assert on_the_wire(gin.restored()) == on_the_wire(gin.state)


def test_one_timeout_plays_a_whole_turn(gin):
    [seat] = gin.state.prompts

    gin.wait(20)

    assert list(gin.state.prompts) == [1 - seat]
    assert (len(gin.seen("timed_out")), gin.state.at(seat).timeouts) == (1, 1)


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


def test_the_ready_clock_takes_each_late_seat_in_its_turn():
    room = Bench("holdem", min_seats=2)
    room.sit("ann", ready=True)
    room.sit("bob")
    room.sit("cy")

    room.wait(121)

    assert [event["seat"] for event in room.seen("player_left")] == [1, 2]


def test_one_who_sits_out_while_the_ready_clock_runs_keeps_the_seat():
    room = Bench("holdem", seats=3, ring=True, next_round_seconds=0, turn_seconds=0).begin()
    room.play_out()
    room.ready(0)

    seating.sit_out(room.room, 2, out=True)
    room.ready(1)
    room.wait(61)

    assert not room.seen("player_left")


def test_nobody_holds_up_a_match_with_an_end_by_sitting_out():
    room = Bench("holdem", seats=2, ring=True, match_rounds=5).begin()

    with pytest.raises(Refused, match="every seat plays"):
        seating.sit_out(room.room, 0, out=True)


def test_a_latecomer_starts_no_clock_for_the_players():
    room = Bench("holdem", seats=3, min_seats=2, pause_seconds=0, next_round_seconds=0)
    room.sit("ann", ready=True)
    room.sit("bob", ready=True)
    room.wait(10)
    room.play_out()

    room.sit("eve")
    room.wait(61)

    assert not room.seen("player_left")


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


def test_one_who_sits_out_the_last_round_of_a_ring_keeps_a_rank():
    room = Bench("holdem", seats=3, ring=True, rounds=2, pause_seconds=0).begin()
    room.play_out()
    seating.sit_out(room.room, 2, out=True)
    room.ready(0, 1)

    room.play_out()

    over = room.seen("match_over")[0]
    assert (over["players"], over["totals"][2], over["ranks"][2]) == (["ann", "bob", "cy"], 5, 1)


def test_a_bot_that_goes_bust_at_a_ring_table_gets_a_new_stack():
    blinds = {"stack": 10, "small_blind": 10, "big_blind": 10}
    kitty = ["2C", "7D", "9C", "3D", "4S"]
    room = Bench("holdem", ["AS AH", "KS KH"], kitty=kitty, seats=2, ring=True, **blinds)
    room.sit("ann", ready=True)
    room.add_bot(level="hard")

    room.wait(30)

    assert [over["totals"] for over in room.seen("round_over")[:2]] == [[10, -10], [20, -10]]
    assert room.state.at(1).level == "hard"


def test_a_number_in_a_move_may_have_spaces_and_a_wrong_one_is_told_its_range():
    room = Bench("spades").begin()

    with pytest.raises(Refused, match="`tricks` is"):
        room.move(0, {"t": "bid", "tricks": "nil"})
    room.move(0, {"t": "bid", "tricks": " 3 "})

    assert room.seen("bid")[0]["tricks"] == 3
