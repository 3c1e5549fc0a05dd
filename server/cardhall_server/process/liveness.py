"""Ends a process whose event loop has hung, as in a C call that never returns."""

import asyncio
import ctypes
import faulthandler
import signal
import threading
from collections.abc import Callable
from functools import partial

BEAT_SECONDS = 1
# A worker is replaced after so many beats that it has missed, and a lone process exits after these.
WORKER_BEATS, LONE_BEATS = 10, 15
# So many that the threads of a large machine can't use up the CPU timer between two.
_CHECKS_PER_BEAT = 5


async def keep_beating(beat: Callable[[], None]) -> None:
    while True:
        beat()
        await asyncio.sleep(BEAT_SECONDS)


async def exit_if_hung() -> None:
    """For a process with no parent to watch it. It prints where it hung.

    No clock is read, as a process that was only suspended must play on. A thread counts the missed
    beats. A call that keeps the GIL stops that thread too, and then runs out a timer of CPU time.
    """
    missed, stopped = 0, threading.Event()
    set_timer = partial(signal.setitimer, signal.ITIMER_PROF)

    def beat() -> None:
        nonlocal missed
        missed = 0

    def count() -> None:
        nonlocal missed
        while not stopped.wait(BEAT_SECONDS / _CHECKS_PER_BEAT):
            set_timer(LONE_BEATS * BEAT_SECONDS)
            missed += 1
            if missed > LONE_BEATS * _CHECKS_PER_BEAT:
                signal.raise_signal(signal.SIGPROF)
        set_timer(0)

    # Both handlers are in C. A container's first process would ignore the signal's default action.
    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGPROF, libc["_exit"])
    faulthandler.register(signal.SIGPROF, chain=True)
    set_timer(LONE_BEATS * BEAT_SECONDS)
    threading.Thread(target=count, name="cardhall-liveness", daemon=True).start()
    try:
        await keep_beating(beat)
    finally:
        stopped.set()
