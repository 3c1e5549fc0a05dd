"""The task that moves finished matches from the store to the database."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cardhall_server.database.database import Database
from cardhall_server.matches import removal
from cardhall_server.matches.stored import read_match
from cardhall_server.matches.writing import record_matches
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.outbox_consumer import OutboxConsumer
from cardhall_server.runtime.repeating import repeat
from cardhall_server.store.base import PARTITIONS, Job, Topic
from cardhall_server.telemetry.logs import log, log_fault

# Nodes don't commit at one instant, so a match waits this long for any that ended before it.
_SETTLING_MS = 250
# One node leads. The others take what it has left for this long.
_OVERDUE_MS = 2000
_IDLE_SECONDS = 2
_TIDYING_SECONDS, _TIDYING_BATCHES = 5, 5
_DAY_MS = 24 * 3600 * 1000
# A tombstone is needed until the last match and round that began before it have arrived.
_TOMBSTONE_DAYS = 30


class Recorder(OutboxConsumer):
    """Records matches in the order of their ends."""

    topic, failure_event, in_order = Topic.MATCHES, "recording_failed", True
    # A larger batch would keep the event loop for more than a few milliseconds at a stretch.
    batch_size = 20
    # A transaction costs as much as some dozens of moves, so matches are gathered between two.
    rest_seconds = 0.5

    def __init__(self, context: NodeContext, lease: Lease, database: Database) -> None:
        super().__init__(context, lease)
        self._database = database

    def start(self) -> None:
        self._context.spawn(self.run())
        self._context.spawn(repeat(self._keep_tidying, "tidying_failed", _TIDYING_SECONDS))

    async def tidy(self, now_ms: int) -> bool:
        """A part of what deletions and `--archive-days` leave to do. Whether there may be more."""
        write, days = self._database.write, self._context.settings.archive_days
        if await write(removal.continue_deletion):
            return True
        if not days:
            return False
        before_ms = int(max(now_ms - days * _DAY_MS, 0))
        # One that is still in the store would be recorded again.
        if await self._outbox.due(self.topic, self._partitions(), before_ms, 1):
            return False
        # In memory, ratings that stayed for ever would grow without bound.
        with_ratings = self._context.settings.database_in_memory
        if await write(removal.remove_old_matches, before_ms, with_ratings):
            return True
        retention_ms = self._context.settings.retention_hours * 3600 * 1000
        before_ms = int(max(before_ms - retention_ms - _TOMBSTONE_DAYS * _DAY_MS, 0))
        return await write(removal.remove_old_tombstones, before_ms)

    async def _keep_tidying(self) -> None:
        batches = 0
        while self._lease.leads and await self.tidy(self._context.now_ms()):
            batches += 1
            if batches % _TIDYING_BATCHES == 0:
                await asyncio.sleep(self.rest_seconds)

    def _partitions(self) -> Sequence[int]:
        return range(PARTITIONS)

    def _due_by_ms(self) -> int:
        return self._context.now_ms() - (_SETTLING_MS if self._lease.leads else _OVERDUE_MS)

    async def _measure(self, partitions: Sequence[int], oldest_ms: int) -> None:
        metrics = self._context.metrics
        metrics.matches_waiting = await self._outbox.count(self.topic, partitions)
        metrics.oldest_waiting_match_ms = oldest_ms

    async def _do(self, jobs: list[Job]) -> bool:
        matches = [match for job in jobs if (match := read_match(job.data))]
        if len(matches) < len(jobs):
            raise ValueError("a match can't be read")
        new = await self._database.write(record_matches, matches)
        metrics, is_full = self._context.metrics, len(jobs) == self.batch_size
        metrics.matches_recorded += new
        await self._outbox.remove(jobs)
        metrics.matches_waiting = max(metrics.matches_waiting - len(jobs), 0)
        if not is_full:
            metrics.oldest_waiting_match_ms = 0
        # If they were not new, another node is at work.
        return is_full and (new == len(jobs) or self._lease.leads)

    async def _failed(self, job: Job, error: Exception) -> None:
        if match := read_match(job.data):
            log_fault("match_not_recorded", error, room=match.room)
        else:
            log.error("matches_unreadable", extra={"matches": 1})

    async def _rest(self) -> None:
        context = self._context
        if not self._lease.leads:
            await asyncio.sleep(_IDLE_SECONDS)
        elif context.metrics.matches_waiting or not self._lease.alone:
            await super()._rest()
        else:
            # A node that is alone knows of every match that ends.
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_SECONDS):
                    await context.match_ended.wait()
                await asyncio.sleep(_SETTLING_MS / 1000)
        context.match_ended.clear()
