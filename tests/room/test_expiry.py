"""A room that everyone has stayed away from."""

import pytest

from cardhall_server.room.rules import seating
from support.rooms import Bench


def against_a_bot(rated, game="paodekuai"):
    bench = Bench(game, seats=2, match_rounds=3, next_round_seconds=0)
    bench.state.rated = rated
    bench.sit("ann", ready=True)
    bench.add_bot()
    assert bench.state.round.playing
    return bench


@pytest.mark.parametrize("game", ["paodekuai", "holdem"])
@pytest.mark.parametrize("between_rounds", [False, True])
def test_staying_away_loses_a_rated_match(game, between_rounds):
    bench = against_a_bot("all", game)
    if between_rounds:
        bench.play_out()
    bench.disconnect(0)

    seating.expire(bench.room)

    (over,) = bench.seen("match_over")
    assert (over["reason"], over["ranks"], over["left"]) == ("forfeit", [2, 1], [0])
    assert [sealed.finished.rated for sealed in bench.journal if sealed.finished] == [True]
    assert bench.journal[-2].checkpoint
    assert bench.last_step() == [{"t": "room_closed", "reason": "expired"}]


def test_a_match_that_is_not_rated_just_closes_with_a_checkpoint():
    bench = against_a_bot("none")
    bench.disconnect(0)

    seating.expire(bench.room)

    assert bench.seen("match_over") == []
    assert bench.journal[-1].checkpoint
    assert bench.restored() == bench.state
