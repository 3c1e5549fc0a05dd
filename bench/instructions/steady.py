"""`cardhall`, with its clock stopped and its randomness seeded, so that its work repeats.

It is run as a file by any revision's Python, and so uses nothing of Cardhall but its command.
"""

import asyncio
import random
import runpy
import signal
import time
from collections import defaultdict
from typing import Any
from unittest.mock import patch

import uvloop

_NEVER_SECONDS = 86_400


class _Loop(uvloop.Loop):
    """Timers are set and cancelled as usual, but none fires, and no deadline passes."""

    time = (1000.0).__float__

    def call_later(self, delay: float, *args: Any, **more: Any) -> asyncio.TimerHandle:  # type: ignore[override]
        return super().call_later(_NEVER_SECONDS, *args, **more)


class _Seeded(random.Random):
    """Each length of bytes has its own stream, so that a new id doesn't change the deals."""

    def __init__(self) -> None:
        super().__init__(0)
        self._streams: dict[int, random.Random] = defaultdict(lambda: random.Random(0))

    def randbytes(self, n: int) -> bytes:
        return self._streams[n].randbytes(n)


with (
    patch.object(uvloop, "Loop", _Loop),
    patch.object(random, "SystemRandom", _Seeded),
    patch.object(time, "monotonic", (1000.0).__float__),
    patch.object(time, "time", (1.8e9).__float__),
    patch.object(signal, "setitimer"),  # or the watchdog's samples would be counted
):
    runpy.run_module("cardhall_server", run_name="__main__")
