"""Runs code in a fork of the process, to learn whether the process would survive it."""

import asyncio
import gc
import logging
import os
import resource
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import NoReturn

from cardhall_engine.limits import MOST_CALL_MS

# For a call that blocks. It is long, as a loaded machine may keep the fork waiting.
_MOST_SECONDS = 3
_MOST_NEW_BYTES = 256 * 1024 * 1024
_PIPE = 3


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
        # Nothing that happens here may reach a socket, the store or the log.
        gc.disable()
        logging.disable()
        os.dup2(pipe, _PIPE)
        os.closerange(_PIPE + 1, os.sysconf("SC_OPEN_MAX"))
        asyncio._set_running_loop(loop)  # so that timers can be set. It never runs here.
        _limit_resources()
        for action in actions:
            signal.setitimer(signal.ITIMER_PROF, MOST_CALL_MS / 1000)
            signal.setitimer(signal.ITIMER_REAL, _MOST_SECONDS)
            action()
            os.write(_PIPE, b".")
    finally:
        os._exit(0)


def _limit_resources() -> None:
    for number in signal.SIGPROF, signal.SIGALRM:
        signal.signal(number, signal.SIG_DFL)  # which ends the process, even in a C call
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Only Linux tells the size, and keeps to the limit. A lower limit may be set already.
    with suppress(FileNotFoundError, ValueError):
        pages = int(Path("/proc/self/statm").read_text().split()[5])
        most = pages * resource.getpagesize() + _MOST_NEW_BYTES
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
