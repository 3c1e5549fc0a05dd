"""Reading a room's past rounds and steps, as far as its report says that they are committed."""

import asyncio
from functools import partial

from cardhall_engine.registry import GAMES
from cardhall_protocol.messages import Events
from cardhall_server.http.caller import HttpCaller, retry
from cardhall_server.http.fields import bad
from cardhall_server.room.records import Round
from cardhall_server.room.serialization import decode_round, decode_steps
from cardhall_server.room.views import step_for
from cardhall_server.runtime.calls import RoomReport

# Other tables get a turn between so many.
_STEPS_AT_ONCE = 50
# A page ends early past this many stored bytes, which only long chats reach.
_PAGE_BYTES = 512 * 1024


async def read_rounds(
    caller: HttpCaller, report: RoomReport, first: int, count: int
) -> list[Round]:
    """Those that are kept from round `first` on, with one that is unfinished."""
    snapshot = report.snapshot
    entries = await retry(partial(caller.context.store.journal.rounds, snapshot.room, first, count))
    rounds = [round for round in map(decode_round, entries) if round.last_seq <= snapshot.seq]
    if report.unfinished and report.unfinished.pool.round >= first:
        rounds.append(report.unfinished)
    return rounds[:count]


async def read_round(caller: HttpCaller, report: RoomReport, number: int) -> Round:
    snapshot = report.snapshot
    for round in await read_rounds(caller, report, number, 1):
        if round.pool.round == number:
            return round
    fate = "is no longer kept" if 1 <= number <= snapshot.round else "has not been dealt"
    raise bad(f"Round {number} of {snapshot.room} {fate}.", "not_found")


async def read_steps(
    caller: HttpCaller, report: RoomReport, first_seq: int, last_seq: int
) -> tuple[list[Events], int]:
    """As the caller was allowed to see them; and the `seq` up to which they were read."""
    code, game = report.snapshot.room, GAMES.get(report.snapshot.game)
    if game is None:
        raise caller.node.registry.unreadable.refusal(code)
    steps: list[Events] = []
    size = 0
    for seq in range(first_seq, last_seq + 1, _STEPS_AT_ONCE):
        if size > _PAGE_BYTES:
            return steps, seq - 1
        until = min(seq + _STEPS_AT_ONCE - 1, last_seq)
        data = await retry(partial(caller.context.store.journal.read, code, seq, until))
        viewer = caller.player or None
        steps += (step_for(viewer, step, code) for step in decode_steps(game, data))
        size += sum(map(len, data))
        await asyncio.sleep(0)
    return steps, last_seq
