"""Finished matches made to order, for tests of the database."""

import itertools

from cardhall_protocol.events import MatchOver
from cardhall_server.room.finished_match import FinishedMatch
from support.waiting import until_async

JANUARY_MS = 1_798_761_600_000  # the start of 2027
_numbers = itertools.count(1)


def finished(*players, ranks=None, left=(), totals=None, reason="won", **fields):
    """They rank in the order given. Each match has a room of its own, and ends after the last."""
    number, seats = next(_numbers), range(len(players))
    ranks = ranks or tuple(seat + 1 for seat in seats)
    room, ended_ms = fields.pop("room", f"R{number}"), fields.pop("ended_ms", JANUARY_MS + number)
    over = MatchOver(
        match=1,
        id=f"{room}-1-{number:016x}",
        reason=reason,
        players=players,
        winners=tuple(seat for seat in seats if ranks[seat] == 1),
        ranks=ranks,
        totals=totals or (0,) * len(players),
        left=left,
        secrets=(),
        first_round=1,
        last_round=1,
    )
    usual = {
        "opened_ms": 1,
        "game": "paodekuai",
        "private": False,
        "names": tuple(f"Name of {player}" for player in players),
        "teams": tuple((seat,) for seat in seats),
        "rated": True,
        "started_ms": ended_ms - 1,
    }
    return FinishedMatch(over=over, room=room, ended_ms=ended_ms, **usual | fields)


async def shown(caller, path):
    """What a route gives once the match has been recorded."""

    async def found():
        return (await caller.get(path)).status_code == 200

    await until_async(found)
    return await caller.read(path)
