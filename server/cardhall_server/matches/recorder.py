"""The task that moves finished matches from the store to the database."""

import asyncio
from contextlib import suppress

from cardhall_server.database.database import Database
from cardhall_server.matches import removal
from cardhall_server.matches.stored import read_match
from cardhall_server.matches.writing import record_matches
from cardhall_server.room.finished import FinishedMatch
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.repeating import repeat
from cardhall_server.store.base import Result, StoreError
from cardhall_server.telemetry.logs import log, log_fault

# A larger batch would keep the event loop for more than a few milliseconds at a stretch.
_BATCH = 20
# Nodes don't commit at one instant, so a match waits this long for any that ended before it.
_SETTLING_MS = 250
# One node leads. The others take what it has left for this long.
_OVERDUE_MS = 2000
# A transaction costs as much as some dozens of moves, so matches are gathered between two.
_BUSY_SECONDS, _IDLE_SECONDS = 0.5, 2
# A match that can't be recorded is kept, as a mended database or a later release may take it.
_RETRY_MS = 10 * 60 * 1000
_UPKEEP_MS, _UPKEEP_BATCHES = 5000, 5
_DAY_MS = 24 * 3600 * 1000
# A tombstone is needed until the last match and round that began before it have arrived.
_TOMBSTONE_DAYS = 30


class Recorder:
    """Records matches in the order of their ends. Any number of nodes may do so at once."""

    def __init__(self, context: NodeContext, lease: Lease, database: Database) -> None:
        self._context, self._lease, self._database = context, lease, database
        self._upkeep_ms = context.now_ms() + _UPKEEP_MS

    async def run(self) -> None:
        await repeat(self._turn, "recording_failed")

    async def record(self, until_ms: int) -> bool:
        """One batch of those that ended by then. Whether more may be ready."""
        journal, metrics = self._context.store.journal, self._context.metrics
        batch, metrics.matches_waiting = await journal.waiting_matches(until_ms, _BATCH)
        finished = {entry: match for entry in batch if (match := read_match(entry.data))}
        now_ms = self._context.now_ms()
        ends = [match.ended_ms for match in finished.values()]
        metrics.oldest_waiting_match_ms = now_ms - ends[0] if ends else 0
        if not batch:
            return False
        recorded, new = await self._write(finished) if finished else ([], 0)
        metrics.matches_recorded += new
        await journal.remove_matches(recorded)
        if unreadable := len(batch) - len(finished):
            log.error("matches_unreadable", extra={"matches": unreadable})
        if failed := [entry for entry in batch if entry not in recorded]:
            await journal.postpone_matches(failed, now_ms + _RETRY_MS)
        metrics.matches_waiting = max(metrics.matches_waiting - len(recorded), 0)
        if len(batch) < _BATCH:
            metrics.oldest_waiting_match_ms = 0
        # If they were not new, another node is at work.
        return len(batch) == _BATCH and (new == len(recorded) or self._lease.leads)

    async def tidy(self, now_ms: int) -> bool:
        """A part of what deletions and `--archive-days` leave to do. Whether there may be more."""
        write, days = self._database.write, self._context.settings.archive_days
        if await write(removal.continue_deletion):
            return True
        if not days:
            return False
        before_ms = int(max(now_ms - days * _DAY_MS, 0))
        # One that is still in the store would be recorded again.
        if (await self._context.store.journal.waiting_matches(before_ms, 1))[0]:
            return False
        # In memory, ratings that stayed for ever would grow without bound.
        with_ratings = self._context.settings.database_in_memory
        if await write(removal.remove_old_matches, before_ms, with_ratings):
            return True
        retention_ms = self._context.settings.retention_hours * 3600 * 1000
        before_ms = int(max(before_ms - retention_ms - _TOMBSTONE_DAYS * _DAY_MS, 0))
        return await write(removal.remove_old_tombstones, before_ms)

    async def _write(self, finished: dict[Result, FinishedMatch]) -> tuple[list[Result], int]:
        """Those that the database now has, and how many are new. One that fails stops no other."""
        try:
            return [*finished], await self._database.write(record_matches, [*finished.values()])
        except StoreError:
            raise
        except Exception as error:
            if len(finished) == 1:
                (match,) = finished.values()
                log_fault("match_not_recorded", error, room=match.room)
                return [], 0
        each = [await self._write({entry: match}) for entry, match in finished.items()]
        return [entry for recorded, _ in each for entry in recorded], sum(new for _, new in each)

    async def _turn(self) -> None:
        context = self._context
        context.match_ended.clear()
        while await self.record(
            context.now_ms() - (_SETTLING_MS if self._lease.leads else _OVERDUE_MS)
        ):
            pass
        untidy = False
        if context.now_ms() >= self._upkeep_ms:
            untidy = await self._tidy_some()
            self._upkeep_ms = context.now_ms() + (0 if untidy else _UPKEEP_MS)
        if not self._lease.leads:
            await asyncio.sleep(_IDLE_SECONDS)
        elif untidy or context.metrics.matches_waiting or not self._lease.alone:
            await asyncio.sleep(_BUSY_SECONDS)
        else:
            # A node that is alone knows of every match that ends.
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_SECONDS):
                    await context.match_ended.wait()
                await asyncio.sleep(_SETTLING_MS / 1000)

    async def _tidy_some(self) -> bool:
        for _ in range(_UPKEEP_BATCHES):
            if not (self._lease.leads and await self.tidy(self._context.now_ms())):
                return False
        return True
