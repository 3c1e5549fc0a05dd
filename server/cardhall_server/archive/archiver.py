"""The tasks that move finished rounds from the store to the database, and tidy them there."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace
from zstandard import ZstdCompressor

from cardhall_server.archive import writing
from cardhall_server.archive.packing import batches, packed
from cardhall_server.archive.plan import MOST_ENTRIES, Plan, plan_for
from cardhall_server.database.database import Database
from cardhall_server.database.round_parts import PART_STEPS, Part
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.outbox_consumer import OutboxConsumer
from cardhall_server.runtime.repeating import repeat
from cardhall_server.runtime.subscribers import RESUMABLE_STEPS
from cardhall_server.store.base import Job, Topic, Unarchived
from cardhall_server.telemetry.logs import log, log_fault

_TIDYING_SECONDS = 5
_BATCH_STEPS = 20 * PART_STEPS
_TRANSACTION_BYTES = 4 * 1024 * 1024  # once unpacked
_DAY_MS = 24 * 3600 * 1000


class Archiver(OutboxConsumer):
    """Archives the rooms of this node's partitions. Two that work on one room do no harm."""

    topic, failure_event = Topic.ARCHIVE, "archiving_failed"
    # More rooms would keep the event loop for over a few milliseconds at a stretch.
    batch_size = 32
    # A transaction costs as much as some dozens of moves, so rounds are gathered between two.
    rest_seconds = 3

    def __init__(self, context: NodeContext, lease: Lease, database: Database) -> None:
        super().__init__(context, lease)
        self._database, self._retention = database, context.store.retention
        self._journal, self._compressor = context.store.journal, ZstdCompressor()
        self._has_swept = False

    def start(self) -> None:
        self._context.spawn(self.run())
        self._context.spawn(repeat(self._keep_tidying, "tidying_failed"))

    async def archive_rooms(self, codes: list[str]) -> bool:
        """Ahead of their turn. Whether any of them may have more."""
        return await self._attempt([Job.to_archive(code, self._due_by_ms()) for code in codes])

    async def sweep(self) -> None:
        """Find the rooms that were stored by nodes with no database."""
        found = 0
        async for codes in self._retention.codes():
            found += await self._retention.sweep(codes)
        if found:
            log.info("unarchived_rooms_found", extra={"rooms": found})

    async def tidy(self, now_ms: int) -> None:
        """What `--archive-days` leaves to do."""
        database, days = self._database, self._context.settings.archive_days
        before_ms = int(max(now_ms - days * _DAY_MS, 0))
        while days and await database.write(writing.remove_old_rounds, before_ms):
            pass

    async def _keep_tidying(self) -> None:
        if not self._has_swept:
            await self.sweep()
            self._has_swept = True
        await asyncio.sleep(_TIDYING_SECONDS)
        if self._lease.leads:
            await self.tidy(self._context.now_ms())

    def _partitions(self) -> Sequence[int]:
        return self._lease.database_share

    async def _measure(self, partitions: Sequence[int], oldest_ms: int) -> None:
        metrics = self._context.metrics
        metrics.rooms_waiting_for_archive = await self._outbox.count(self.topic, partitions)
        metrics.oldest_unarchived_ms = oldest_ms

    async def _do(self, jobs: list[Job]) -> bool:
        rooms = await self._retention.read([job.data.decode() for job in jobs], MOST_ENTRIES)
        plans = [await self._plan(room) for room in rooms]
        sizes = [sum(map(_steps_in, plan.new.parts)) for plan in plans]
        for batch in batches(plans, sizes, _BATCH_STEPS):
            await self._move(batch)
        return len(jobs) == self.batch_size or any(len(r.entries) == MOST_ENTRIES for r in rooms)

    async def _failed(self, job: Job, error: Exception) -> None:
        code = job.data.decode(errors="replace")
        log_fault("room_not_archived", error, room=code)
        await self._retention.prolong(code)

    async def _plan(self, room: Unarchived) -> Plan:
        last_steps: list[bytes] = []
        if room.retired and room.checkpoint_seq < room.seq:
            last_steps = await self._journal.read(room.code, room.checkpoint_seq + 1, room.seq)
        return plan_for(room, last_steps, self._context.now_ms())

    async def _move(self, plans: list[Plan]) -> None:
        """The store drops a round only after the database has it, so a crash loses none."""
        parts = [pair for plan in plans for pair in zip(plan.new.parts, plan.entries, strict=True)]
        held: list[Part] = []
        size = 0
        async for part in packed(self._journal, parts, self._compressor):
            if size > _TRANSACTION_BYTES:
                await self._write(plans, held, unfinished=part.room)
                held, size = [], 0
            held.append(part)
            size += part.size
        await self._write(plans, held)
        archived = [plan.archived for plan in plans]
        await self._retention.drop(archived, RESUMABLE_STEPS)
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
