import pytest

from cardhall_protocol.errors import Refused
from cardhall_server.room.rules import clocks
from support.rooms import PLAYERS, START_MS, Bench
from support.wire import HANDS


def duel(**options):
    return Bench("paodekuai", seats=2, **options).begin()


def test_a_turn_lasts_20_seconds_and_then_the_default_is_played():
    room = Bench(hands=HANDS).begin()
    prompt = room.snapshot("ann")["prompt"]
    assert (prompt["timeout_ms"], prompt["deadline_ms"]) == (20_000, START_MS + 20_000)
    room.wait(19.999)
    assert room.seen("timed_out") == []

    room.wait(0.001)

    timed_out, played, _ = room.last_step("ann")
    assert (timed_out["seat"], played["cards"]) == (0, prompt["default"]["cards"])


def test_objections_close_after_10_seconds_counted_from_the_play():
    room = Bench(hands=HANDS).begin()
    room.move(0)
    room.wait(9)
    room.move(2)

    room.wait(1)

    assert [event["seat"] for event in room.seen("timed_out")] == [1, 3]
    assert room.snapshot()["view"]["phase"] == "following"


def test_with_no_clock_nobody_times_out():
    room = duel(turn_seconds=0)
    room.wait(10**6)

    assert room.snapshot()["waiting_for"]["deadline_ms"] is None
    assert room.seen("timed_out") == []


def test_a_refused_move_changes_nothing_not_even_the_deadline():
    room = Bench(hands=HANDS).begin()
    before = room.snapshot("ann")
    room.wait(5)

    with pytest.raises(Refused):
        room.move(0, {"t": "pass"})

    assert room.snapshot("ann") == before


def on_autoplay():
    """Ann has missed two turns in a row, and Bob is to move."""
    room = Bench("paodekuai", ["3S 4S 5S 7S 9S", "KS AS 2S"], seats=2).begin()
    room.wait(20)
    room.move(1)
    assert room.seen("presence") == []
    room.wait(20)
    assert room.seen("presence") == [
        {"t": "presence", "seat": 0, "connected": True, "autoplay": True}
    ]
    return room


def test_after_two_missed_turns_a_bot_plays_the_seat_at_once():
    room = on_autoplay()

    room.move(1)
    room.wait(0)

    assert (len(room.seen("played")), len(room.seen("timed_out"))) == (3, 2)


def test_even_a_stale_move_ends_autoplay():
    room = on_autoplay()

    with pytest.raises(Refused, match="not open"):
        room.move(0, {"t": "pass"}, prompt=1)

    assert room.last_step() == [{"t": "presence", "seat": 0, "connected": True, "autoplay": False}]


def test_joining_again_ends_autoplay_and_forgives_the_missed_turns():
    room = on_autoplay()
    room.sit("ann")
    room.move(1)

    room.wait(20)

    assert len(room.seen("timed_out")) == 3
    assert not room.snapshot()["seats"][0]["autoplay"]


def test_missed_turns_that_are_not_in_a_row_bring_no_autoplay():
    room = Bench("paodekuai", ["3S 4S 5S 7S 9S", "KS AS 2S"], seats=2).begin()
    room.wait(20)
    for seat in (1, 0, 1):
        room.move(seat)

    room.wait(20)

    assert (len(room.seen("timed_out")), room.seen("presence")) == (2, [])


def test_bots_pause_unevenly_and_longest_over_a_lead():
    room = Bench("paodekuai", bot_seconds=2)
    room.sit("ann", ready=True)
    for _ in range(3):
        room.add_bot()
    pauses = {("play",): set(), ("play", "pass"): set()}

    while room.state.round.playing:
        ((seat, prompt),) = room.state.round.prompts.items()
        if seat == 0:
            room.move(0)
        else:
            pause_ms = clocks.due_ms(room.room) - room.room.now_ms
            pauses[prompt.moves].add(pause_ms)
            room.wait(pause_ms / 1000)

    leads, follows = pauses.values()
    assert 1400 <= min(follows) < max(follows) <= 2601 < min(leads)
    assert room.seen("timed_out") == []


def test_a_lost_socket_keeps_its_seat_and_its_clock_runs():
    room = Bench(hands=HANDS).begin()
    room.disconnect(0)

    room.wait(20)

    assert room.seen("timed_out") == [{"t": "timed_out", "seat": 0}]
    assert room.snapshot()["seats"][0]["connected"] is False


def test_with_nobody_connected_the_clocks_stop_and_go_on_where_they_were():
    room = Bench(hands=HANDS).begin()
    number = room.snapshot("ann")["prompt"]["prompt"]
    room.wait(5)
    room.disconnect(0, 1, 2, 3)
    room.wait(300)

    room.sit("ann")

    _, prompt, waiting = room.last_step("ann")
    assert (prompt["prompt"], prompt["timeout_ms"]) == (number, 15_000)
    assert prompt["deadline_ms"] == waiting["deadline_ms"] == room.room.now_ms + 15_000


@pytest.mark.parametrize("connected", [(), PLAYERS], ids=["restart", "reload"])
def test_an_outage_costs_nobody_any_time(connected):
    room = Bench(hands=HANDS).begin()
    room.move(0)
    room.wait(4)
    room.move(1)

    room.restart(after_seconds=3600, connected=connected)
    room.sit("cy")
    room.wait(5.999)
    assert room.seen("timed_out") == []
    room.wait(0.001)

    assert [event["seat"] for event in room.seen("timed_out")] == [2, 3]


def test_unready_seats_count_as_leaving_once_a_full_table_has_waited_for_them():
    room = Bench()
    room.sit("ann", ready=True)
    room.sit("bob")
    room.sit("cy")
    room.wait(100)
    room.add_bot()
    assert room.snapshot()["ready_deadline_ms"] == room.room.now_ms + 60_000
    room.wait(59.999)
    assert room.seen("player_left") == []

    room.wait(0.001)

    assert [event["seat"] for event in room.seen("player_left")] == [1, 2]
    assert room.snapshot()["ready_deadline_ms"] is None


def test_the_ready_clock_needs_a_ready_person():
    room = Bench("paodekuai", seats=3)
    room.sit("ann")
    room.add_bot()
    room.sit("bob", ready=True)
    room.ready(2, ready=False)

    room.wait(1000)

    assert room.seen("player_left") == []


def test_a_round_waits_for_someone_to_be_connected():
    room = Bench("paodekuai", seats=2)
    room.sit("ann", ready=True)
    room.disconnect(0)
    room.add_bot()
    assert not room.state.round.playing

    room.sit("ann")

    assert room.state.round.playing
