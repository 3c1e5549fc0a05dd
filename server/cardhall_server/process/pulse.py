"""Ends a process whose event loop has hung, as in a C call that never returns."""

import asyncio
import faulthandler
from collections.abc import Callable

BEAT_SECONDS = 1
# A worker is replaced after so many beats that it has missed, and a lone process exits after these.
WORKER_BEATS, LONE_BEATS = 10, 15


async def keep_beating(beat: Callable[[], None]) -> None:
    while True:
        beat()
        await asyncio.sleep(BEAT_SECONDS)


async def exit_if_hung() -> None:
    """For a process with no parent to watch it. It prints where it hung, and its status is 1.

    faulthandler's timer is a thread in C, so it fires even while the GIL is held.
    """
    seconds = LONE_BEATS * BEAT_SECONDS
    try:
        await keep_beating(lambda: faulthandler.dump_traceback_later(seconds, exit=True))
    finally:
        faulthandler.cancel_dump_traceback_later()
