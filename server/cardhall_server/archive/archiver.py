"""The tasks that move finished rounds from the store to the database, and tidy them there."""

import asyncio

from msgspec.structs import replace
from zstandard import ZstdCompressor

from cardhall_server.archive import writing
from cardhall_server.archive.packing import batches, packed
from cardhall_server.archive.plan import MOST_ENTRIES, Plan, plan_for
from cardhall_server.database.database import Database
from cardhall_server.database.round_parts import PART_STEPS, Part
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.repeating import repeat
from cardhall_server.runtime.subscribers import RESUMABLE_STEPS
from cardhall_server.store.backlog import Unarchived
from cardhall_server.store.base import StoreError
from cardhall_server.telemetry.logs import log, log_fault

# A transaction costs as much as some dozens of moves, so rounds are gathered between two.
_GATHERING_SECONDS, _TIDYING_SECONDS = 3, 5
_ROOMS_OF_A_PARTITION = 32
# More rooms would keep the event loop for over a few milliseconds at a stretch.
_BATCH_ROOMS, _BATCH_STEPS = 32, 20 * PART_STEPS
_TRANSACTION_BYTES = 4 * 1024 * 1024  # once unpacked
_UNREADABLE_MS = 10 * 60 * 1000
_DAY_MS = 24 * 3600 * 1000


class Archiver:
    """Archives the rooms of this node's partitions. Two that work on one room do no harm."""

    def __init__(self, context: NodeContext, lease: Lease, database: Database) -> None:
        self._context, self._lease, self._database = context, lease, database
        self._backlog = context.store.journal.backlog
        self._compressor = ZstdCompressor()
        self._has_swept = False

    def start(self) -> None:
        self._context.spawn(repeat(self._keep_archiving, "archiving_failed"))
        self._context.spawn(repeat(self._keep_tidying, "tidying_failed"))

    async def archive(self, partitions: range | None = None) -> bool:
        """Some of the rooms that wait, by default of this node's share. Whether more are ready."""
        metrics, now_ms = self._context.metrics, self._context.now_ms()
        partitions = partitions or self._lease.database_share
        waiting = await self._backlog.waiting(partitions, now_ms, _ROOMS_OF_A_PARTITION)
        metrics.rooms_waiting_for_archive = waiting.rooms
        metrics.oldest_unarchived_ms = now_ms - (waiting.since_ms or now_ms)
        has_more = len(waiting.codes) >= _ROOMS_OF_A_PARTITION and waiting.rooms > len(
            waiting.codes
        )
        for at in range(0, len(waiting.codes), _BATCH_ROOMS):
            has_more |= await self.archive_rooms(waiting.codes[at : at + _BATCH_ROOMS])
        return has_more

    async def archive_rooms(self, codes: list[str]) -> bool:
        """Whether any of them has more."""
        rooms, now_ms = await self._backlog.read(codes, MOST_ENTRIES), self._context.now_ms()
        plans = [plan for room in rooms if (plan := await self._plan(room, now_ms))]
        sizes = [sum(map(_steps_in, plan.new.parts)) for plan in plans]
        moved = []
        for batch in batches(plans, sizes, _BATCH_STEPS):
            moved += await self._move_each(batch)
        return any(len(plan.archived.room.entries) == MOST_ENTRIES for plan in moved)

    async def sweep(self) -> None:
        """Find the rooms that were stored by nodes with no database, such as those of bbb04d4."""
        found = 0
        async for rooms in self._backlog.sweep():
            found += rooms
        if found:
            log.info("unarchived_rooms_found", extra={"rooms": found})

    async def tidy(self, now_ms: int) -> None:
        """What `--archive-days` leaves to do."""
        database, days = self._database, self._context.settings.archive_days
        before_ms = int(max(now_ms - days * _DAY_MS, 0))
        while days and await database.write(writing.remove_old_rounds, before_ms):
            pass

    async def _keep_archiving(self) -> None:
        if not await self.archive():
            await asyncio.sleep(_GATHERING_SECONDS)

    async def _keep_tidying(self) -> None:
        if not self._has_swept:
            await self.sweep()
            self._has_swept = True
        await asyncio.sleep(_TIDYING_SECONDS)
        if self._lease.leads:
            await self.tidy(self._context.now_ms())

    async def _plan(self, room: Unarchived, now_ms: int) -> Plan | None:
        last_steps = []
        if room.retired and room.checkpoint_seq < room.seq:
            (last_steps,) = await self._backlog.steps(
                [(room.code, room.checkpoint_seq + 1, room.seq)]
            )
        try:
            return plan_for(room, last_steps, now_ms)
        except Exception as error:
            await self._postpone(room.code, error)
        return None

    async def _move_each(self, plans: list[Plan]) -> list[Plan]:
        """Gives those that were moved."""
        try:
            await self._move(plans)
        except StoreError:
            raise
        except Exception as error:
            if len(plans) > 1:
                return [plan for plan in plans if await self._move_each([plan])]
            await self._postpone(plans[0].archived.room.code, error)
            return []
        return plans

    async def _postpone(self, code: str, error: Exception) -> None:
        """A room that can't be read holds up no other. A node of a later release may read it."""
        log_fault("room_not_archived", error, room=code)
        await self._backlog.postpone(code, self._context.now_ms() + _UNREADABLE_MS)

    async def _move(self, plans: list[Plan]) -> None:
        """The store drops a round only after the database has it, so a crash loses none."""
        parts = [pair for plan in plans for pair in zip(plan.new.parts, plan.entries, strict=True)]
        held: list[Part] = []
        size = 0
        async for part in packed(self._backlog, parts, self._compressor):
            if size > _TRANSACTION_BYTES:
                await self._write(plans, held, unfinished=part.room)
                held, size = [], 0
            held.append(part)
            size += part.size
        await self._write(plans, held)
        archived = [plan.archived for plan in plans]
        await self._backlog.drop(archived, RESUMABLE_STEPS)
        self._context.metrics.rounds_archived += sum(
            len({part.round for part in each.new.parts} - {each.archived.room.archived_round})
            for each in plans
        )

    async def _write(self, plans: list[Plan], parts: list[Part], unfinished: str = "") -> None:
        """Of the room `unfinished` there are more, so nothing may say yet that a match is whole."""
        new, parts = [], sorted(parts, key=lambda part: part.first_seq)
        for plan in plans:
            summary, code = plan.new.summary, plan.archived.room.code
            if code == unfinished:
                summary = replace(summary, seq=0, last_match=None)
            if own := [part for part in parts if part.room == code]:
                new.append(plan.new._replace(summary=summary, parts=own))
        if new:
            await self._database.write(writing.store_rounds, new, self._compressor)


def _steps_in(part: Part) -> int:
    return part.last_seq - part.first_seq + 1
