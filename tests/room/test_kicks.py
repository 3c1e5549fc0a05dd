import pytest

from cardhall_protocol.commands import Kick
from cardhall_protocol.errors import Refused
from cardhall_server.room.rules import kicks
from cardhall_server.room.state.seats import KICKED_KEPT
from support.rooms import Bench


def private(*args, **options):
    bench = Bench(*args, **options)
    bench.state.private = True
    return bench


def kick(bench, seat, by="ann", **fields):
    kicks.kick(bench.room, by, Kick(room="", seat=seat, **fields))


def refusal(call, *args, **fields):
    with pytest.raises(Refused) as caught:
        call(*args, **fields)
    return caught.value.reason or caught.value.code


def test_a_kicked_player_cannot_sit_again_even_after_a_restart():
    bench = private()
    bench.sit("ann")
    bench.sit("bob")

    kick(bench, 1)

    assert bench.last_step() == [{"t": "player_left", "seat": 1, "plays_on": False, "kicked": True}]
    bench.restart(after_seconds=1)
    assert refusal(bench.sit, "bob") == "kicked"


def test_a_kick_that_is_sent_again_spares_the_next_to_sit():
    bench = private()
    bench.sit("ann")
    bench.sit("bob")
    kick(bench, 1, player="bob")
    kick(bench, 1)
    bench.sit("cy")

    kick(bench, 1, player="bob")

    assert bench.state.seats.players()[:2] == ("ann", "cy")


def test_only_the_maker_of_a_private_table_kicks_and_only_other_people():
    bench, public = private(), Bench()
    for each in bench, public:
        each.sit("ann")
        each.sit("bob")
    bench.add_bot()

    assert refusal(kick, bench, 0, by="bob") == refusal(kick, public, 1) == "not_maker"
    assert refusal(kick, bench, 0) == refusal(kick, bench, 2) == "forbidden"
    assert refusal(kick, bench, 4) == refusal(kick, bench, -1) == "bad_message"


def test_with_no_end_to_its_match_a_table_kicks_between_rounds():
    bench = private("paodekuai", seats=2, hand_size=1, on_leave="forfeit").begin()
    assert refusal(kick, bench, 1) == "in_play"
    bench.play_out()

    kick(bench, 1)

    assert (bench.state.seats.occupants[1], bench.seen("match_over")) == (None, [])


def test_a_match_with_an_end_is_played_out_first():
    bench = private("paodekuai", seats=2, hand_size=1, match_rounds=2).begin()
    bench.play_out()
    assert refusal(kick, bench, 1) == "in_play"
    bench.ready(0, 1)
    bench.play_out()

    kick(bench, 1)

    assert bench.state.seats.kicked == ("bob",)


def test_a_room_remembers_only_so_many():
    bench = private()

    for number in range(KICKED_KEPT + 1):
        bench.sit(f"guest {number}")
        kick(bench, 0)

    assert len(bench.state.seats.kicked) == KICKED_KEPT
    bench.sit("guest 0")
