"""Group commit: one batch in flight, holding all the steps that were made meanwhile."""

import asyncio
from typing import Protocol

from cardhall_server.faults import log
from cardhall_server.store.base import Append, Outcome, StoreError
from cardhall_server.world import World

# Every command is answered within two seconds, if only with `unavailable`.
_PATIENCE_SECONDS = 1.7


class Writer(Protocol):
    def take_append(self) -> Append | None:
        """All the steps that were made since the last call."""

    def committed(self, append: Append, outcome: Outcome | None) -> None:
        """An outcome of None is unknown."""


class Commits:
    def __init__(self, world: World) -> None:
        self._store = world.store
        self._window_seconds = world.settings.commit_window_ms / 1000 if world.settings.redis else 0
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[Writer, None] = {}
        self._waiting_since = 0.0
        self._work = asyncio.Event()
        self.idle = asyncio.Event()
        self.idle.set()
        world.spawn(self._run())

    def ask(self, writer: Writer) -> None:
        """Have the writer's steps go with the next batch."""
        if not self._waiting:
            self._waiting_since = self._loop.time()
            self._work.set()
            self.idle.clear()
        self._waiting[writer] = None

    async def _run(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            began = self._loop.time()
            await self._commit()
            if not self._waiting:
                self.idle.set()
            # A call to Redis costs more than several moves, so under light load it pays to gather.
            if (rest := began + self._window_seconds - self._loop.time()) > 0:
                await asyncio.sleep(rest)

    async def _commit(self) -> None:
        writers, self._waiting = self._waiting, {}
        batch = {writer: append for writer in writers if (append := writer.take_append())}
        if not batch:
            return
        outcomes: list[Outcome | None]
        try:
            async with asyncio.timeout_at(self._waiting_since + _PATIENCE_SECONDS):
                outcomes = [*await self._store.append(list(batch.values()))]
        except (StoreError, TimeoutError) as error:
            log.warning(
                "A commit failed (%s). Reloading %d rooms.", str(error) or "timeout", len(batch)
            )
            outcomes = [None] * len(batch)
        for (writer, append), outcome in zip(batch.items(), outcomes, strict=True):
            writer.committed(append, outcome)
