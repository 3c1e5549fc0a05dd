"""One running server, from opening its store to seeing its sockets off."""

import asyncio
from contextlib import suppress

from cardhall_server.guests import Guests
from cardhall_server.hall.hall import Hall
from cardhall_server.settings import Settings
from cardhall_server.sockets import link
from cardhall_server.sockets.connection import Connection
from cardhall_server.sockets.desk import Desk
from cardhall_server.store.base import Store
from cardhall_server.store.memory import MemoryStore
from cardhall_server.store.redis import RedisStore
from cardhall_server.world import World

_STOP_PATIENCE_SECONDS = 2


def store_for(settings: Settings) -> Store:
    retention_seconds = settings.retention_hours * 3600
    if settings.redis:
        return RedisStore(settings.redis.strip(), settings.history_steps, retention_seconds)
    return MemoryStore(settings.history_steps, retention_seconds)


class Node:
    def __init__(self, world: World) -> None:
        self.world = world
        self._connections: set[Connection] = set()

    async def start(self) -> None:
        """Raises `StoreError`."""
        world = self.world
        try:
            signing_key = await world.store.open(world.random.randbytes(32))
            self.hall = Hall(world, signing_key)
            await self.hall.open()
        except BaseException:
            await self._wind_up()
            raise
        guests = Guests(signing_key, world.random, world.settings.name_length)
        self._desk = Desk(world, guests, self.hall)

    async def serve(self, transport: link.Link) -> None:
        connection = Connection(self._desk, transport)
        self._connections.add(connection)
        try:
            await connection.run()
        finally:
            self._connections.discard(connection)

    async def stop(self) -> None:
        """Say `bye`, and journal that everyone has gone, which stops the clocks where they are."""
        for connection in list(self._connections):
            connection.part(link.RESTART)
        await asyncio.sleep(0)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.hall.commits.idle.wait(), _STOP_PATIENCE_SECONDS)
        for host in list(self.hall.hosts.values()):
            host.shut(None)
        await self._wind_up()

    async def _wind_up(self) -> None:
        for task in self.world.tasks:
            task.cancel()
        await asyncio.gather(*self.world.tasks, return_exceptions=True)
        await self.world.store.close()
