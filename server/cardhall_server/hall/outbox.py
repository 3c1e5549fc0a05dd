"""What a room has to say, held back until the steps before it are committed."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from msgspec import Struct

from cardhall_protocol.errors import Refused, unavailable
from cardhall_server.hall.client import Client
from cardhall_server.logs import log_fault
from cardhall_server.world import World


class Asker(Struct):
    """Who is owed a reply, and to which command."""

    client: Client
    id: int | None

    def refuse(self, refusal: Refused) -> None:
        self.client.refuse(refusal, self.id)

    def say_unavailable(self) -> None:
        self.refuse(unavailable())


# An action that has to read the journal gives a coroutine, and what follows waits for it.
Action = Callable[[], Coroutine[Any, Any, None] | None]


class Outbox:
    """Steps, replies and snapshots all pass through here in order, so none overtakes a commit."""

    __slots__ = ("_busy", "_committed_seq", "_queue", "_reading", "_world")

    def __init__(self, world: World) -> None:
        self._world = world
        self._queue: list[tuple[int, Action, Asker | None]] = []
        self._committed_seq = 0
        self._busy = False
        self._reading: asyncio.Task[None] | None = None

    def add(self, seq: int, action: Action, asker: Asker | None = None) -> None:
        """Run `action` in its turn, once step `seq` is committed. It answers `asker`."""
        self._queue.append((seq, action, asker))
        if seq <= self._committed_seq:
            self._run()

    def release(self, committed_seq: int) -> None:
        self._committed_seq = committed_seq
        self._run()

    def abandon(self) -> None:
        """Say nothing more, but that the outcome of each waiting command is unknown."""
        if self._reading:
            self._reading.cancel()
        self._reading, self._busy = None, False
        for _, _, asker in self._queue:
            if asker:
                asker.say_unavailable()
        self._queue.clear()

    def _run(self) -> None:
        if self._busy:
            return
        self._busy = True
        queue = self._queue
        while queue and queue[0][0] <= self._committed_seq:
            try:
                rest = queue[0][1]()
            except Exception as error:
                log_fault("delivery_failed", error)
                rest = None
            if rest is not None:
                self._reading = self._world.spawn(rest)
                self._reading.add_done_callback(self._has_read)
                return
            queue.pop(0)
        self._busy = False

    def _has_read(self, task: asyncio.Task[None]) -> None:
        if task is self._reading and not task.cancelled():
            if error := task.exception():
                log_fault("resume_failed", error)
            self._queue.pop(0)
            self._reading, self._busy = None, False
            self._run()
