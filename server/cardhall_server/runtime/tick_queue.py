"""Bots and clocks get a share of the process, so that people's moves come first."""

import asyncio
import math
import time
from collections.abc import Callable

from cardhall_engine.limits import MOST_CALL_MS
from cardhall_server.settings import Settings

# Of the time that passes with nothing to do, this much is saved up.
_SAVED_SECONDS = 0.004
# uvloop rounds a shorter one to none, and would spin.
_SHORTEST_REST = 0.001
_HURRIED_MS = 50
_SLOW_SECONDS = 0.05


class TickQueue:
    """Runs the rooms whose timers have fired, in turn, and rests in proportion to their CPU."""

    def __init__(
        self,
        settings: Settings,
        cpu: Callable[[], float] = time.thread_time,
        part: float = 1,
        most_seconds: float = math.inf,
    ) -> None:
        """A tick counts for `most_seconds` at most, so that a very long one holds up no others."""
        self._most_seconds = most_seconds
        self._share = math.inf if settings.dev else part * settings.bot_percent / 100
        self._cpu = cpu
        self._loop = asyncio.get_running_loop()
        self._due: dict[Callable[[], None], None] = {}
        self._rested_at = 0.0

    def add(self, tick: Callable[[], None]) -> None:
        was_idle = not self._due
        self._due[tick] = None
        if was_idle:
            self._rested_at = max(self._rested_at, self._loop.time() - _SAVED_SECONDS)
            self._run_next()

    def _run_next(self) -> None:
        """One tick for each turn of the event loop, so that sockets are read between any two."""
        try:
            if self._rested_at <= self._loop.time():
                del self._due[tick := next(iter(self._due))]
                began = self._cpu()
                tick()
                self._rested_at += min(self._cpu() - began, self._most_seconds) / self._share
        finally:
            if self._due:
                rest = self._rested_at - self._loop.time()
                self._loop.call_later(max(rest, _SHORTEST_REST) if rest > 0 else 0, self._run_next)


class TickQueues:
    """A node's queues. Rooms that would use a share up have their own, and hold up no others."""

    def __init__(self, settings: Settings) -> None:
        self.usual = TickQueue(settings, most_seconds=_SLOW_SECONDS)
        self._hurried = TickQueue(settings, part=1 / 4, most_seconds=_SLOW_SECONDS)
        # A slow game may block, which takes no CPU.
        self._slow = TickQueue(settings, time.monotonic, most_seconds=MOST_CALL_MS / 1000)

    def queue_for(self, wait_ms: int, is_slow: bool) -> TickQueue:
        """For a timer that is due `wait_ms` after its room's last step."""
        if is_slow:
            return self._slow
        return self._hurried if wait_ms < _HURRIED_MS else self.usual
