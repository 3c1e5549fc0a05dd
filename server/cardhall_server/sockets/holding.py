"""Sockets with frames that wait for company: a write costs the same however much it carries."""

import asyncio
from time import monotonic
from typing import Protocol

_SWEEPS = 4


class Holder(Protocol):
    def flush(self) -> None: ...


class Holding:
    """Flushes each socket within `seconds`, unless an urgent frame has taken the others along."""

    def __init__(self, seconds: float) -> None:
        self._sweep_seconds = seconds / _SWEEPS
        self._wait_seconds = seconds - self._sweep_seconds
        self._timer: asyncio.TimerHandle | None = None
        self._due: dict[Holder, float] = {}
        self.discard = self._due.pop

    def add(self, holder: Holder) -> None:
        self._due[holder] = monotonic() + self._wait_seconds
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(self._sweep_seconds, self._sweep)

    def _sweep(self) -> None:
        now = monotonic()
        for holder in [holder for holder, due in self._due.items() if due <= now]:
            del self._due[holder]
            holder.flush()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._sweep_seconds, self._sweep) if self._due else None
