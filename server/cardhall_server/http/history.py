"""Reading a room's past from the store. That takes neither the room's owner nor its game."""

import asyncio
from functools import partial

from msgspec import DecodeError

from cardhall_protocol.errors import Refused, unavailable
from cardhall_protocol.messages import Events
from cardhall_server.http.caller import HttpCaller, retry
from cardhall_server.http.fields import bad
from cardhall_server.room.archive import Archive, archive_of
from cardhall_server.room.codes import no_such_room
from cardhall_server.room.records import Round
from cardhall_server.room.serialization import decode_rounds
from cardhall_server.runtime.calls import Inspect
from cardhall_server.runtime.unreadable import UNREADABLE

# Other tables get a turn between so many.
_STEPS_AT_ONCE = 50
# A page ends early past this many stored bytes, which only long chats reach.
_PAGE_BYTES = 512 * 1024
# The steps since a room's checkpoint count against the rate limit as a request for each so many.
_BYTES_IN_A_REQUEST = 64 * 1024


async def read_archive(caller: HttpCaller, code: str) -> Archive:
    return await retry(partial(_read_archive, caller, code))


async def read_rounds(caller: HttpCaller, archive: Archive, first: int, count: int) -> list[Round]:
    """Those that are kept from round `first` on, with one that is unfinished."""
    # A round has a second entry if a forfeit followed it.
    read = partial(caller.context.store.journal.rounds, archive.code, first, 2 * count)
    rounds = decode_rounds(await retry(read), archive.seq)
    if (unfinished := archive.unfinished) and unfinished.pool.round >= first:
        rounds.append(unfinished)
    return rounds[:count]


async def read_round(caller: HttpCaller, archive: Archive, number: int) -> Round:
    for round in await read_rounds(caller, archive, number, 1):
        if round.pool.round == number:
            return round
    was_dealt = archive.pool and 1 <= number <= archive.pool.round
    fate = "is no longer kept" if was_dealt else "has not been dealt"
    raise bad(f"Round {number} of {archive.code} {fate}.", "not_found")


async def read_steps(
    caller: HttpCaller, archive: Archive, first_seq: int, last_seq: int
) -> tuple[list[Events], int]:
    """As the caller was allowed to see them; and the `seq` up to which they were read."""
    steps: list[Events] = []
    size = 0
    for seq in range(first_seq, last_seq + 1, _STEPS_AT_ONCE):
        if size > _PAGE_BYTES:
            return steps, seq - 1
        until = min(seq + _STEPS_AT_ONCE - 1, last_seq)
        data = await retry(partial(caller.context.store.journal.read, archive.code, seq, until))
        steps += (archive.step_for(caller.player, step) for step in data)
        size += sum(map(len, data))
        await asyncio.sleep(0)
    return steps, last_seq


async def _read_archive(caller: HttpCaller, code: str) -> Archive:
    peek = partial(caller.context.store.journal.peek, code)
    stored = await caller.dispatcher.try_code(caller, code, peek)
    if stored is None:
        raise no_such_room(code)
    caller.address.requests.charge(sum(map(len, stored[1])) // _BYTES_IN_A_REQUEST)
    try:
        archive = archive_of(*stored)
    except DecodeError:
        raise caller.node.registry.unreadable.refusal(code) from None
    if caller.context.settings.redis_replicas:
        await _wait_for_replicas(caller, archive)
    return archive


async def _wait_for_replicas(caller: HttpCaller, archive: Archive) -> None:
    """The master has a step before it is committed. The owner answers only after that."""
    try:
        snapshot = (await caller.ask(Inspect(room=archive.code))).snapshot
    except Refused as refusal:
        if refusal.reason != UNREADABLE:
            raise
    else:
        if snapshot.epoch != archive.epoch or snapshot.seq < archive.seq:
            raise unavailable()
