"""A timeout for what is awaited hundreds of times a second, such as a commit."""

import asyncio
from typing import Any

# uvloop may fire a timer this early.
TIMER_PRECISION_SECONDS = 0.001


class SlidingTimeout:
    """Like `asyncio.timeout_at`, for one task and for deadlines that never move earlier.

    Making and cancelling a timer costs as much as judging a move. This leaves its timer running,
    and sets it again when it fires too early.
    """

    __slots__ = ("_deadline", "_expired", "_task", "_timer")

    def __init__(self) -> None:
        self._deadline = 0.0
        self._expired = False
        self._task: asyncio.Task[Any] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def at(self, deadline: float) -> "SlidingTimeout":
        self._deadline = deadline
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_at(deadline, self._check)
        return self

    def __enter__(self) -> None:
        self._task = asyncio.current_task()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        task, self._task = self._task, None
        if self._expired:
            self._expired = False
            if task and task.uncancel() == 0 and kind is asyncio.CancelledError:
                raise TimeoutError

    def _check(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        if self._task is None:
            return
        if self._deadline > loop.time() + TIMER_PRECISION_SECONDS:
            self._timer = loop.call_at(self._deadline, self._check)
        else:
            self._expired = True
            self._task.cancel()
