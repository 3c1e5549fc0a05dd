"""The promise that each command gets exactly one reply, within two seconds."""

import asyncio
from collections import deque

from cardhall_server.runtime.client import Request

REPLY_SECONDS = 1.9
# A room waits less long for the store, so what goes straight to a local room needs no deadline.
STORE_SECONDS = 1.7


class ReplyDeadlines:
    """Answers `unavailable` to the requests that nothing else has answered in time.

    A node has one. All requests get the same time, so a queue and one timer serve them all.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Request] = deque()

    def watch(self, request: Request) -> None:
        """Start the request's time, unless it is running."""
        if not request.deadline:
            request.deadline = self._loop.time() + REPLY_SECONDS
            if not self._waiting:
                self._loop.call_at(request.deadline, self._expire)
            self._waiting.append(request)

    def _expire(self) -> None:
        """The first request's time is up. The timer is then set for the next that is unanswered."""
        waiting, due = self._waiting, max(self._waiting[0].deadline, self._loop.time())
        while waiting and (waiting[0].answered or waiting[0].deadline <= due):
            if not (request := waiting.popleft()).answered:
                self._loop.call_soon(request.time_out)
        if waiting:
            self._loop.call_at(waiting[0].deadline, self._expire)
