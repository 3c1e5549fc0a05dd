"""Merged writes: a write costs about the same however many frames it carries."""

import asyncio
from collections import deque
from typing import Protocol

_SWEEPS = 4


class Buffered(Protocol):
    """A socket that can hold frames back."""

    def flush(self) -> None:
        """Write those that it holds."""


class WriteCoalescer:
    """Flushes each socket that holds frames back within `seconds`. It is a timer wheel."""

    def __init__(self, seconds: float) -> None:
        self._sweep_seconds = seconds / _SWEEPS
        self._timer: asyncio.TimerHandle | None = None
        # The sockets that each of the coming sweeps will flush.
        self._due: deque[set[Buffered]] = deque(set() for _ in range(_SWEEPS))

    def hold(self, transport: Buffered) -> set[Buffered]:
        """Gives the set from which the transport removes itself if it writes sooner."""
        latest = self._due[-1]
        latest.add(transport)
        if self._timer is None:
            self._set_timer(asyncio.get_running_loop().time())
        return latest

    def _set_timer(self, after: float) -> None:
        when = after + self._sweep_seconds
        self._timer = asyncio.get_running_loop().call_at(when, self._sweep, when)

    def _sweep(self, when: float) -> None:
        self._due.append(set())
        due = self._due.popleft()
        # Emptied, as each socket keeps the set, and would keep the others alive through it.
        while due:
            due.pop().flush()
        self._timer = None
        if any(self._due):
            # From when it was due, so that a busy loop's delays don't add up.
            self._set_timer(when)
