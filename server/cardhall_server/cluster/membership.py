"""A node's life in the cluster: renewing its lease, adopting rooms, and handing its own over."""

import asyncio
from contextlib import suppress

from cardhall_server.cluster.census import Staff
from cardhall_server.cluster.relay import Relay
from cardhall_server.hall.hall import Hall
from cardhall_server.lease import BEAT_MS
from cardhall_server.logs import log
from cardhall_server.store.base import StoreError
from cardhall_server.world import World

_RENEW_PATIENCE_SECONDS = 1.5
_LEAVE_PATIENCE_SECONDS = 2
# A search for ownerless rooms follows each change in the roll. This is for what that misses.
_SEARCH_SECONDS = 15


class Membership:
    def __init__(self, world: World, hall: Hall, signing_key: bytes, staff: Staff) -> None:
        self._world = world
        self._hall = hall
        self._lease = hall.lease
        self._signing_key = signing_key
        self._stamped_term = 0
        self._beat_now, self._search_now = asyncio.Event(), asyncio.Event()
        self.relay = Relay(world, hall, staff, self._roll_changed)

    async def join(self) -> None:
        """Raises `StoreError`."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.relay.post.subscribed.wait(), _RENEW_PATIENCE_SECONDS)
        await self._beat()
        # The others learn of this node before it owns anything that they might take for ownerless.
        await self.relay.post.flush()
        self._beating = self._world.spawn(self._keep_beating())
        self._searching = self._world.spawn(self._keep_searching())

    async def hand_over(self) -> None:
        """Finish what is being committed, and then tell the others that the rooms are theirs."""
        lease = self._lease
        lease.given_up = True
        self._searching.cancel()
        for host in self._hall.hosts.values():
            host.runner.checkpoint()
        with suppress(TimeoutError, StoreError):
            async with asyncio.timeout(_LEAVE_PATIENCE_SECONDS):
                await self._hall.commits.idle.wait()
                await lease.step_down()
        self.relay.post.leaving = True
        self._hall.let_go_of_all()
        self.relay.beat(lease.alive + lease.leaving)

    async def leave(self) -> None:
        self._beating.cancel()
        with suppress(TimeoutError, StoreError):
            async with asyncio.timeout(_LEAVE_PATIENCE_SECONDS):
                await asyncio.wait([self._beating])
                await self.relay.post.flush()
                await self._lease.release()

    def _roll_changed(self, node: str, leaving: bool) -> None:
        if not leaving:
            self._beat_now.set()
        elif node in self._lease.alive:
            self._lease.note_leaving(node)
            self._search_now.set()

    async def _beat(self) -> None:
        lease = self._lease
        term, alive = lease.term, lease.alive
        await lease.renew()
        if lease.term != term and not lease.given_up:
            log.warning("lease_lapsed", extra={"rooms": len(self._hall.hosts)})
            self._hall.doubt_all()
        if (lease.term, lease.alive) != (term, alive):
            self._search_now.set()
        self.relay.beat(lease.alive + lease.leaving)
        if self._stamped_term != lease.term:
            # If the store came back empty, the next node to start must not make a key of its own.
            if await self._world.store.journal.open(self._signing_key) != self._signing_key:
                log.error("signing_key_changed", extra={"advice": "Restart this node."})
            self._stamped_term = lease.term

    async def _keep_beating(self) -> None:
        failing = False
        while True:
            await _wait(self._beat_now, BEAT_MS / 1000 / (4 if failing else 1))
            try:
                async with asyncio.timeout(_RENEW_PATIENCE_SECONDS):
                    await self._beat()
            except (StoreError, TimeoutError) as error:
                if not failing:
                    log.warning("store_away", extra={"why": str(error) or "timeout"})
                failing = True
            else:
                if failing:
                    log.info("store_back")
                failing = False

    async def _keep_searching(self) -> None:
        """Each node searches its share of the partitions, so ownerless rooms spread out evenly."""
        lease = self._lease
        while True:
            await _wait(self._search_now, _SEARCH_SECONDS)
            share = lease.share
            try:
                owners = await self._world.store.journal.owners(share)
            except StoreError:
                await asyncio.sleep(BEAT_MS / 1000)
                self._search_now.set()
                continue
            others = set(lease.alive) - {lease.node}
            for code, owner in owners.items():
                if owner not in others:
                    self._hall.load_soon(code)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
