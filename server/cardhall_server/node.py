"""One running server, from joining the cluster to seeing its sockets off."""

import asyncio
import math

from cardhall_server.cluster.membership import Membership
from cardhall_server.guests import Guests
from cardhall_server.hall.hall import Hall
from cardhall_server.lease import Lease
from cardhall_server.sockets import link
from cardhall_server.sockets.addresses import Addresses
from cardhall_server.sockets.connection import Connection
from cardhall_server.sockets.desk import Desk
from cardhall_server.world import World

_TICK_SECONDS = 0.05
_FEWEST_AT_ONCE = 4


class Node:
    def __init__(self, world: World) -> None:
        self.world = world
        self._handing_over: asyncio.Task[None] | None = None
        self._addresses = Addresses(world.settings)
        self._connections: dict[Connection, None] = {}

    @property
    def ready(self) -> bool:
        return self.hall.lease.holds(self.world.now_ms())

    @property
    def draining(self) -> bool:
        return self._handing_over is not None

    async def start(self, place: str) -> None:
        """Raises `StoreError`. `place` is as for `Lease`."""
        world = self.world
        try:
            signing_key = await world.store.journal.open(world.random.randbytes(32))
            self.hall = Hall(world, Lease(world, place), signing_key)
            self.membership = Membership(world, self.hall, signing_key)
            await self.membership.join()
        except BaseException:
            await self._wind_up()
            raise
        guests = Guests(signing_key, world.random, world.settings.name_length)
        self._desk = Desk(world, guests, self.hall, self.membership.relay)

    async def serve(self, transport: link.Link, host: str) -> None:
        address, unwelcome = self._addresses.arrive(host)
        connection = Connection(self._desk, transport, address)
        self._connections[connection] = None
        try:
            await connection.run(link.RESTART if self.draining else unwelcome)
        finally:
            del self._connections[connection]
            self._addresses.depart(address, admitted=unwelcome is None)

    async def drain(self, seconds: float = 0) -> None:
        """Hand the rooms over at once. Then send the sockets away, within `seconds`.

        Until its turn comes a socket is relayed, so no table waits on a crowd that is reconnecting.
        """
        self._handing_over = self._handing_over or self.world.spawn(self.membership.hand_over())
        await asyncio.shield(self._handing_over)
        connections = list(self._connections)
        ticks = math.floor(seconds / _TICK_SECONDS) if self.hall.lease.alive else 0
        at_once = max(math.ceil(len(connections) / max(ticks, 1)), _FEWEST_AT_ONCE)
        for number, connection in enumerate(connections):
            if number and number % at_once == 0:
                await asyncio.sleep(_TICK_SECONDS)
            connection.part(link.RESTART)

    async def stop(self) -> None:
        await self.drain()
        await self.membership.leave()
        await self._wind_up()

    async def _wind_up(self) -> None:
        while tasks := list(self.world.tasks):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self.world.store.close()
