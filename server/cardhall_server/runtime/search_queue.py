"""Shares a node's budget of CPU among its bots' searches. The less is left, the less each gets."""

import asyncio
import math
from collections.abc import Callable

from cardhall_engine.limits import MOST_CALL_MS
from cardhall_server.room.search import Search, SearchOutcome
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.search_worker import Report, SearchWorker
from cardhall_server.telemetry.logs import log

_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.02, 1.0
# The most CPU that a worker saves up while it has nothing to do, and how much one search may take.
_SAVED_SECONDS, _PART_OF_THE_SAVED = 4.0, 1 / 4
# Of the time until the room gives up. The rest is for the last play-out, and for the way back.
_PART_OF_THE_WAIT = 3 / 4


class SearchQueue:
    """Gives searches to the workers in turn: one worker for each core of `--search-percent`."""

    def __init__(self, context: NodeContext) -> None:
        self._context = context
        self._waiting: asyncio.Queue[tuple[Search, Callable[[], None]]] = asyncio.Queue()
        self.workers: list[SearchWorker] = []

    def add(self, search: Search, on_outcome: Callable[[], None]) -> None:
        new_worker, cores = self._context.search_worker, self._context.settings.search_percent / 100
        if not (new_worker and cores):
            search.outcome = SearchOutcome()
            return
        if not self.workers:
            self.workers = [new_worker() for _ in range(math.ceil(cores))]
            for worker in self.workers:
                self._context.spawn(self._keep_busy(worker, cores / len(self.workers)))
        self._waiting.put_nowait((search, on_outcome))

    async def _keep_busy(self, worker: SearchWorker, share: float) -> None:
        saved, counted_ms = _SAVED_SECONDS, self._context.now_ms()
        try:
            while True:
                search, on_outcome = await self._waiting.get()
                now_ms = self._context.now_ms()
                saved = min(saved + (now_ms - counted_ms) / 1000 * share, _SAVED_SECONDS)
                counted_ms, left = now_ms, (search.until_ms - now_ms) / 1000 * _PART_OF_THE_WAIT
                if saved > 0 and left > _SHORTEST_SECONDS:
                    seconds = min(saved * _PART_OF_THE_SAVED, left, _LONGEST_SECONDS)
                    seconds /= 1 + self._waiting.qsize() / len(self.workers)
                    report = await _run(worker, search, max(seconds, _SHORTEST_SECONDS))
                    search.outcome, saved = report.outcome, saved - report.cpu_seconds
                else:
                    search.outcome = SearchOutcome()
                on_outcome()
                del search, on_outcome  # or an idle queue would keep the room
        finally:
            worker.stop()


async def _run(worker: SearchWorker, search: Search, seconds: float) -> Report:
    where = {"room": search.room, "game": search.game.name}
    try:
        report = await worker.search(search.game, search.job, seconds)
    except (OSError, EOFError):
        log.error("search_worker_lost", extra=where)
        worker.stop()
        return Report(SearchOutcome(ended_worker=True), seconds + MOST_CALL_MS / 1000)
    if report.fault:
        log.error("bot_failed", extra=where | report.fault)
    return report
