"""Group commit: one batch in flight, holding all the steps that were made meanwhile."""

import asyncio
from typing import Protocol

from cardhall_server.frames import STORE_SECONDS
from cardhall_server.lease import Lease
from cardhall_server.logs import log
from cardhall_server.store.base import Append, Listing, Result, StoreError, partition_of
from cardhall_server.webhook import Webhook
from cardhall_server.world import World


class Write(Append):
    listing: Listing | None = None  # if the steps change it
    made_ms: int = 0  # the first of them
    moves: int = 0


class Writer(Protocol):
    def take_write(self) -> Write | None:
        """All the steps that were made since the last call."""

    def committed(self, write: Write, written: bool) -> None:
        """What is not known to be written may still have been."""


class Commits:
    def __init__(self, world: World, lease: Lease, webhook: Webhook) -> None:
        self._world = world
        self._lease = lease
        self._store = world.store
        self._webhook = webhook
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
            rooms = len(self._waiting)
            await self._commit()
            if not self._waiting:
                self.idle.set()
            # A call to Redis costs more than several moves, so under light load it pays to gather.
            await self._rest_until(began + self._window_seconds, crowded=rooms > 1)

    async def _rest_until(self, when: float, crowded: bool) -> None:
        """No move can be committed before then, so the process need not wake for each.

        Among other nodes it must, as what it relays would wait too.
        """
        if when <= self._loop.time():
            return
        if crowded and self._lease.alone and self._world.doze:
            await asyncio.sleep(0)  # what the commit released is written
            self._world.doze(max(when - self._loop.time(), 0))
            await asyncio.sleep(0)  # what has come is read
        else:
            await asyncio.sleep(when - self._loop.time())

    async def _commit(self) -> None:
        writers, self._waiting = self._waiting, {}
        batch = {writer: write for writer in writers if (write := writer.take_write())}
        if not batch:
            return
        now_ms, meters = self._world.now_ms, self._world.meters
        began_ms = now_ms()
        try:
            async with asyncio.timeout_at(self._waiting_since + STORE_SECONDS):
                outcomes = await self._store_all(list(batch.values()))
        except (StoreError, TimeoutError) as error:
            why = str(error) or "timeout"
            log.warning("commit_failed", extra={"rooms": len(batch), "why": why})
            meters.failed_commits += 1
            outcomes = [False] * len(batch)
        ended_ms = now_ms()
        meters.commit.observe(ended_ms - began_ms)
        for (writer, write), written in zip(batch.items(), outcomes, strict=True):
            writer.committed(write, written)
            if written and write.steps:
                meters.moves += write.moves
                meters.delivery.observe(ended_ms - write.made_ms)
                if write.endings or write.listing is not None:
                    self._tell_of_endings(write)

    def _tell_of_endings(self, write: Write) -> None:
        meters = self._world.meters
        for ending in write.endings:
            meters.rounds += 1
            log.info("round_over", extra={"room": write.code, "round": ending.round})
            if ending.result:
                self._webhook.offer(Result(partition_of(write.code), ending.result))
        if write.listing and write.listing.closed:
            log.info("room_closed", extra={"room": write.code})

    async def _store_all(self, writes: list[Write]) -> list[bool]:
        """A room is retired last, so that a crash between these leaves it to an owner to finish."""
        outcomes = await self._store.journal.append([*writes])
        listings = [w.listing for w, ok in zip(writes, outcomes, strict=True) if ok and w.listing]
        if listings:
            await self._store.directory.post(listings)
        if closed := [listing.code for listing in listings if listing.closed]:
            await self._store.journal.retire(closed)
        return outcomes
