"""Reading a room's past. Its report says how far the journal is committed."""

import asyncio
from functools import partial

from cardhall_engine.registry import GAMES
from cardhall_protocol.messages import Events
from cardhall_server.hall.errands import Report
from cardhall_server.http.fields import bad
from cardhall_server.http.visit import Visit, insist
from cardhall_server.room import stored
from cardhall_server.room.copies import step_for
from cardhall_server.room.records import Round

# Other tables get a turn between so many.
_STEPS_AT_ONCE = 100


async def read_rounds(visit: Visit, report: Report, first: int, count: int) -> list[Round]:
    """Those that are kept from round `first` on, with one that is unfinished."""
    snapshot = report.snapshot
    entries = await insist(partial(visit.world.store.journal.rounds, snapshot.room, first, count))
    rounds = [
        round for round in map(stored.decode_round, entries) if round.last_seq <= snapshot.seq
    ]
    if report.unfinished and report.unfinished.pool.round >= first:
        rounds.append(report.unfinished)
    return rounds[:count]


async def read_round(visit: Visit, report: Report, number: int) -> Round:
    snapshot = report.snapshot
    for round in await read_rounds(visit, report, number, 1):
        if round.pool.round == number:
            return round
    fate = "is no longer kept" if 1 <= number <= snapshot.round else "has not been dealt"
    raise bad(f"Round {number} of {snapshot.room} {fate}.", "not_found")


async def read_steps(visit: Visit, report: Report, first_seq: int, last_seq: int) -> list[Events]:
    """As the caller was allowed to see them."""
    code, game = report.snapshot.room, GAMES[report.snapshot.game]
    steps: list[Events] = []
    for seq in range(first_seq, last_seq + 1, _STEPS_AT_ONCE):
        until = min(seq + _STEPS_AT_ONCE - 1, last_seq)
        data = await insist(partial(visit.world.store.journal.read, code, seq, until))
        viewer = visit.player or None
        steps += (step_for(viewer, step, code) for step in stored.decode_steps(game, data))
        await asyncio.sleep(0)
    return steps
