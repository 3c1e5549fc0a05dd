"""Sends each call to the Redis server that holds its key.

redis-py's own Cluster client can't send `WAIT` after a script on one connection, so all three kinds
of Redis are reached alike: find the master, and talk to it as to a standalone server.
"""

import asyncio
from enum import Enum, auto
from typing import Any

from redis.asyncio import Connection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.address import Host, read_address
from cardhall_server.store.redis.line import Call, Line, key_of

# For each host that is asked the way, if there is another to ask.
_ASKING_SECONDS = 0.7
_ALL_SLOTS = range(REDIS_CLUSTER_HASH_SLOTS)

Slots = list[tuple[range, Host]]


class Lane(Enum):
    """Each has its own connection, so that none queues behind another."""

    COMMITS = auto()  # this and the next wait for replicas
    CLAIMS = auto()
    READS = auto()
    NODES = auto()
    GUIDE = auto()


class Masters:
    def __init__(self, url: str, replicas: int) -> None:
        self.sharded = False
        self._address = read_address(url)
        self._replicas = replicas
        self._guides = list(self._address.hosts)
        self._slots: Slots = []
        self._finding = asyncio.Lock()
        self._lines: dict[tuple[Host, Lane], Line] = {}

    async def call(self, lane: Lane, call: Call) -> Any:
        return (await self.calls(lane, [call]))[0]

    async def calls(self, lane: Lane, calls: list[Call]) -> list[Any]:
        slots = self._slots or await self._find()
        replies = []
        try:
            for call in calls:
                replies.append(self._line(self._host(slots, key_of(call)), lane).send(call))
            return [await reply for reply in replies]
        except BaseException:
            self.forget()
            for reply in replies:
                if not reply.cancel() and not reply.cancelled():
                    reply.exception()  # one failure speaks for all
            raise

    async def connection_for(self, key: str) -> Connection:
        """A connection of the caller's own."""
        return self._connection(self._host(await self._find(), key), self._address.options)

    def forget(self) -> None:
        """After any failure, since its cause may be that a master has changed."""
        self._slots = []

    async def close(self) -> None:
        for line in self._lines.values():
            await line.close()

    def _host(self, slots: Slots, key: str) -> Host:
        slot = key_slot(key.encode()) if self.sharded else 0
        for held, host in slots:
            if slot in held:
                return host
        raise StoreError(f"no server of the Redis Cluster has slot {slot}")

    async def _find(self) -> Slots:
        async with self._finding:
            self._slots = self._slots or await self._ask_around()
            return self._slots

    async def _ask_around(self) -> Slots:
        for _ in range(len(self._guides) - 1):
            try:
                async with asyncio.timeout(_ASKING_SECONDS):
                    return await self._ask_next()
            except (StoreError, TimeoutError):
                continue
        return await self._ask_next()

    async def _ask_next(self) -> Slots:
        # A host that fails, or that hangs until the caller gives up, is left at the back.
        guide = self._guides.pop(0)
        self._guides.append(guide)
        name = self._address.master_name
        slots = await (self._ask_sentinel(guide, name) if name else self._ask_server(guide))
        self._guides = list(dict.fromkeys([guide, *self._guides]))
        return slots

    async def _ask_sentinel(self, guide: Host, name: str) -> Slots:
        master = await self._line(guide, Lane.GUIDE).send(
            ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)
        )
        if not master:
            raise StoreError(f"the Sentinel knows no master named {name!r}")
        return [(_ALL_SLOTS, (master[0].decode(), int(master[1])))]

    async def _ask_server(self, guide: Host) -> Slots:
        line = self._line(guide, Lane.GUIDE)
        self.sharded = self.sharded or b"cluster_enabled:1" in await line.send(("INFO", "cluster"))
        if not self.sharded:
            return [(_ALL_SLOTS, guide)]
        slots = []
        for first, last, *servers in await line.send(("CLUSTER", "SLOTS")):
            hosts = [((host or b"").decode() or guide[0], port) for host, port, *_ in servers]
            slots.append((range(first, last + 1), hosts[0]))
            self._guides += [host for host in hosts if host not in self._guides]
        return slots

    def _line(self, host: Host, lane: Lane) -> Line:
        if (host, lane) not in self._lines:
            address = self._address
            at_sentinel = lane is Lane.GUIDE and address.master_name
            options = address.sentinel_options if at_sentinel else address.options
            replicas = self._replicas if lane in (Lane.COMMITS, Lane.CLAIMS) else 0
            self._lines[host, lane] = Line(self._connection(host, options), replicas)
        return self._lines[host, lane]

    def _connection(self, host: Host, options: dict[str, Any]) -> Connection:
        options = options | {
            "host": host[0],
            "port": host[1],
            "protocol": 2,
            # The line has its own timeout, and its own retry.
            "socket_timeout": None,
            "socket_connect_timeout": None,
            "retry": Retry(NoBackoff(), 0),
        }
        try:
            connection: Connection = options.pop("connection_class", Connection)(**options)
        except TypeError as error:
            raise StoreError(f"the URL has a bad parameter: {error}") from None
        return connection
