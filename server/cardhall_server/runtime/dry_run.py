"""Runs code in a fork of the process, to learn whether the process would survive it."""

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import FileIO
from typing import NoReturn

from cardhall_engine.limits import MOST_CALL_MS
from cardhall_server.runtime.forks import TO_PARENT, isolate

# For a call that blocks. It is long, as a loaded machine may keep the fork waiting.
_MOST_SECONDS = 3


async def survived(actions: Sequence[Callable[[], object]]) -> int:
    """How many of them return, before one raises, exits, hangs or takes too much memory."""
    loop = asyncio.get_running_loop()
    ours, theirs = os.pipe()
    with FileIO(ours) as progress:
        with FileIO(theirs, "w"):
            child = os.fork()
            if child == 0:
                _run_in_fork(actions, theirs, loop)
        try:
            await asyncio.to_thread(os.waitpid, child, 0)
        except asyncio.CancelledError:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
            raise
        return len(progress.readall())


def _run_in_fork(
    actions: Sequence[Callable[[], object]], pipe: int, loop: asyncio.AbstractEventLoop
) -> NoReturn:
    try:
        isolate(pipe)
        asyncio._set_running_loop(loop)  # so that timers can be set. It never runs here.
        for action in actions:
            signal.setitimer(signal.ITIMER_PROF, MOST_CALL_MS / 1000)
            signal.setitimer(signal.ITIMER_REAL, _MOST_SECONDS)
            action()
            os.write(TO_PARENT, b".")
    finally:
        os._exit(0)
