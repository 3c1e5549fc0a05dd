"""One running server, from joining the cluster to seeing its sockets off."""

import asyncio
import math
import time

from cardhall_engine import registry
from cardhall_server.cluster.membership import Membership
from cardhall_server.desk.addresses import Address, Addresses
from cardhall_server.desk.desk import Desk
from cardhall_server.desk.guests import Guests
from cardhall_server.desk.studio import Studio
from cardhall_server.hall.hall import Hall
from cardhall_server.lease import Lease
from cardhall_server.logs import log
from cardhall_server.meters import Figures
from cardhall_server.settings import BadSetting
from cardhall_server.sockets import link
from cardhall_server.sockets.connection import Connection
from cardhall_server.webhook import Webhook
from cardhall_server.world import World, outcome_of

_TICK_SECONDS = 0.05
_FEWEST_AT_ONCE = 4
_LAG_PROBE_MS = 250


class Node:
    def __init__(self, world: World) -> None:
        """Raises `BadSetting`."""
        _load_games(world.settings.game)
        self.world = world
        self.addresses = Addresses(world.settings)
        self.told_to_drain = asyncio.Event()  # by the admin API
        self._studio = Studio(world.settings) if world.settings.has_jwt else None
        self._handing_over: asyncio.Task[None] | None = None
        self._connections: dict[Connection, None] = {}
        self._admitted = 0
        self._started_ms = world.now_ms()

    @property
    def status(self) -> str:
        if self.draining:
            return "draining"
        return "ok" if self.hall.lease.holds(self.world.now_ms()) else "no_store"

    @property
    def draining(self) -> bool:
        return self._handing_over is not None or self.told_to_drain.is_set()

    async def start(self, place: str) -> None:
        """Raises `StoreError`. `place` is as for `Lease`."""
        world = self.world
        try:
            signing_key = await world.store.journal.open(world.random.randbytes(32))
            lease = Lease(world, place)
            self.hall = Hall(world, lease, signing_key, Webhook(world, lease))
            self.membership = Membership(world, self.hall, signing_key, self)
            await self.membership.join()
        except BaseException:
            await self._wind_up()
            raise
        guests = Guests(signing_key, world.random, world.settings.name_length)
        self.desk = Desk(world, guests, self._studio, self.hall, self.membership.relay)
        world.spawn(self._probe_lag())

    def connect(self, transport: link.Link, host: str) -> Connection:
        address = self.addresses.enter(host)
        unwelcome = self._unwelcome(address)
        connection = Connection(self.desk, transport, address, unwelcome, self._forget)
        self._connections[connection] = None
        address.sockets += unwelcome is None
        self._admitted += unwelcome is None
        return connection

    def _forget(self, connection: Connection) -> None:
        del self._connections[connection]
        connection.address.sockets -= connection.unwelcome is None
        self._admitted -= connection.unwelcome is None
        self.addresses.leave(connection.address)

    def figures(self) -> Figures:
        return Figures(
            node=self.hall.lease.node,
            status=self.status,
            sockets=self._admitted,
            rooms=len(self.hall.hosts),
            started_ms=self._started_ms,
            cpu_seconds=time.process_time(),
            meters=self.world.meters,
        )

    def begin_draining(self) -> None:
        if not self.draining:
            log.info("draining")
            self.told_to_drain.set()
            self.world.spawn(self.drain(self.world.settings.drain_seconds))

    async def drain(self, seconds: float = 0) -> None:
        """Hand the rooms over at once. Then send the sockets away, within `seconds`.

        Until its turn comes a socket is relayed, so no table waits on a crowd that is reconnecting.
        """
        self._handing_over = self._handing_over or self.world.spawn(self.membership.hand_over())
        await outcome_of(self._handing_over)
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

    def _unwelcome(self, address: Address) -> link.Parting | None:
        settings = self.world.settings
        if self.draining:
            return link.RESTART
        if not address.unlimited and address.sockets >= settings.sockets_per_address:
            return link.ADDRESS_FULL
        if not settings.dev and self._admitted >= settings.sockets_per_node:
            return link.NODE_FULL
        return None

    async def _probe_lag(self) -> None:
        while True:
            due_ms = self.world.now_ms() + _LAG_PROBE_MS
            await asyncio.sleep(_LAG_PROBE_MS / 1000)
            self.world.meters.loop_lag.observe(self.world.now_ms() - due_ms)

    async def _wind_up(self) -> None:
        while tasks := list(self.world.tasks):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self.world.store.close()


def _load_games(named: list[str]) -> None:
    try:
        registry.load_installed()
        for text in named:
            registry.game_from(text)
    except registry.BadGame as error:
        raise BadSetting(str(error)) from error
