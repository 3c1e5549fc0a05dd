"""Cuts off a game's code that doesn't return.

A timer for each call would cost every move. Instead the stack is sampled on a clock, and a call
that is found in so many samples in a row is stuck. Samples are counted, and time is not: a process
that is frozen takes none, and so blames no call for that.
"""

import atexit
import ctypes
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import takewhile
from traceback import walk_stack
from types import CodeType, FrameType

from cardhall_engine.limits import MOST_CALL_MS, CutOff

SAMPLE_MS = 50
# A function that has looped before gets less time, as many rooms may run into it at once.
_REPEAT_MS = 150
# A thread that is given less than this share of a core is starved, and its samples count for less.
_FAIR_SHARE = 0.2
_THREAD = getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)  # which macOS lacks

Frames = list[FrameType]  # the innermost first

_ROOM = "cardhall_server.room."
_ENGINE, _GAMES = "cardhall_engine.", "cardhall_engine.games."
_DEBUGGERS = "bdb", "_pydevd"


def call_of_server(stack: Frames) -> Frames:
    """The frames of the server's call into `room/` or the engine, if it is in one.

    Those have no I/O and change only their own room, so an exception there harms no other.
    """
    call = [*takewhile(lambda at: _is_in(at, _ROOM) or not _is_in(at, "cardhall_server."), stack)]
    return call if 0 < len(call) < len(stack) and _is_in(call[-1], _ROOM, _ENGINE) else []


def call_of_engine(stack: Frames) -> Frames:
    """The frames of the engine's call into a game, where the engine itself plays on and on."""
    call = call_of_server(stack)
    while call and _is_in(call[-1], _ENGINE) and not _is_in(call[-1], _GAMES):
        call.pop()
    return call


class Watchdog:
    """Watches the thread that starts it, and raises `CutOff` in a call that is stuck."""

    def __init__(self, find_call: Callable[[Frames], Frames] = call_of_server) -> None:
        self.running = False
        # How long the latest call was seen to run. Whoever made it may take this, and clear it.
        self.seen_ms = 0
        self.loops: set[CodeType] = set()  # the functions that it has found stuck
        self._find_call = find_call
        self._stuck: Frames = []  # those that were in each sample of the call
        self._stuck_ms = 0
        self._waits, self._cpu_seconds = 0, 0.0  # as of the last sample
        self._was_cut_off = False
        self._started = ExitStack()

    def start(self) -> None:
        """A signal also ends a sleep or a blocking call, but only the main thread can take one."""
        self.running = True
        on_main_thread = threading.current_thread() is threading.main_thread()
        if on_main_thread and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL:
            signal.signal(signal.SIGALRM, self._on_alarm)
            self._started.callback(signal.signal, signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, SAMPLE_MS / 1000, SAMPLE_MS / 1000)
            self._started.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            # Nothing stops a mounted server, and its timer would kill Python as that exits.
            atexit.register(self.stop)
            self._started.callback(atexit.unregister, self.stop)
        else:
            stopped = threading.Event()
            arguments = threading.get_ident(), stopped
            threading.Thread(target=self._watch_thread, args=arguments, daemon=True).start()
            self._started.callback(stopped.set)

    def stop(self) -> None:
        self.running = False
        self._started.close()

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        was_caught = self._was_cut_off
        if self._is_stuck(frame, self._fair_ms()):
            if was_caught:
                _raise_again_in(self._stuck)
            raise CutOff

    def _fair_ms(self) -> int:
        """Of the time since the last sample, how much the thread spent running or chose to wait."""
        waits, cpu_seconds = resource.getrusage(_THREAD).ru_nvcsw, time.thread_time()
        has_waited, ran_ms = waits > self._waits, (cpu_seconds - self._cpu_seconds) * 1000
        self._waits, self._cpu_seconds = waits, cpu_seconds
        return SAMPLE_MS if has_waited else min(round(ran_ms / _FAIR_SHARE), SAMPLE_MS)

    def _watch_thread(self, thread: int, stopped: threading.Event) -> None:
        while not stopped.wait(SAMPLE_MS / 1000):
            if self._is_stuck(sys._current_frames().get(thread), SAMPLE_MS):
                raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(CutOff))

    def _is_stuck(self, innermost: FrameType | None, sample_ms: int) -> bool:
        """Takes one sample, which stands for so much time."""
        call = self._find_call([at for at, _ in walk_stack(innermost)] if innermost else [])
        self._stuck = [*filter(set(self._stuck).__contains__, call)]
        if not self._stuck or any(_is_in(at, *_DEBUGGERS) for at in call):
            self._stuck, self._stuck_ms, self._was_cut_off = call, 0, False
            self.seen_ms = sample_ms if call else 0
            return False
        self._stuck_ms += sample_ms
        self.seen_ms += sample_ms
        function = self._stuck[0].f_code
        most_ms = _REPEAT_MS if function in self.loops else MOST_CALL_MS
        # The room's own code is never cut short, as it may be sealing a step.
        if self._stuck_ms < most_ms or _is_in(call[0], _ROOM):
            return False
        self.loops.add(function)
        self._was_cut_off, self.seen_ms = True, 0
        return True


def _raise_again_in(frames: Frames) -> None:
    """For a loop with a bare `except:`. The next line that it runs is outside its `try`.

    Python takes the trace function away again as it raises.
    """

    def trace(frame: FrameType, event: str, argument: object) -> None:
        if event == "line":
            raise CutOff

    for frame in frames:
        frame.f_trace = None if _is_in(frame, _ROOM) else trace
    sys.settrace(lambda frame, event, argument: None)


def _is_in(frame: FrameType, *packages: str) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(packages)
