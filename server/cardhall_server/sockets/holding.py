"""Sockets with frames that wait for company: a write costs the same however much it carries."""

import asyncio
from typing import Protocol

_SWEEPS = 4


class Holder(Protocol):
    def flush(self) -> None: ...


class Holding:
    """Flushes each socket within `seconds`, unless an urgent frame has taken the others along."""

    def __init__(self, seconds: float) -> None:
        self._sweep_seconds = seconds / _SWEEPS
        self._sweeps = 0
        self._timer: asyncio.TimerHandle | None = None
        # The oldest first, each with the sweep at which it is due.
        self._due: dict[Holder, int] = {}
        self.discard = self._due.pop

    def add(self, holder: Holder) -> None:
        self._due[holder] = self._sweeps + _SWEEPS
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(self._sweep_seconds, self._sweep)

    def _sweep(self) -> None:
        self._sweeps += 1
        for holder in [holder for holder, due in self._due.items() if due <= self._sweeps]:
            del self._due[holder]
            holder.flush()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._sweep_seconds, self._sweep) if self._due else None
