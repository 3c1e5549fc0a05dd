"""Sends each call to the Redis server that holds its key.

redis-py's own Cluster client can't send `WAIT` after a script on one connection, so all three kinds
of Redis are reached alike: find the master, and talk to it as to a standalone server.
"""

import asyncio
from enum import IntEnum, auto
from typing import Any

from redis.asyncio import Connection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.connection import RedisConnection
from cardhall_server.store.redis.script import Call, key_of
from cardhall_server.store.redis.url import Host, read_url

# For each host that is asked for the masters, if there is another to ask.
_ASKING_SECONDS = 0.7
_ALL_SLOTS = range(REDIS_CLUSTER_HASH_SLOTS)

Slots = list[tuple[range, Host]]


class Lane(IntEnum):
    """A kind of traffic. Each has its own connection, so that none queues behind another."""

    COMMITS = auto()  # this and the next wait for replicas
    CLAIMS = auto()
    READS = auto()
    NODES = auto()
    DISCOVERY = auto()


class RedisClient:
    """Finds the masters of a standalone Redis, a Sentinel's or a Cluster, and calls them."""

    def __init__(self, url: str, replicas: int) -> None:
        self.sharded = False
        self._url = read_url(url)
        self._replicas = replicas
        self._seeds = list(self._url.hosts)
        self._slots: Slots = []
        self._finding = asyncio.Lock()
        self._connections: dict[tuple[Host, Lane], RedisConnection] = {}

    async def call(self, lane: Lane, call: Call) -> Any:
        return (await self.calls(lane, [call]))[0]

    async def calls(self, lane: Lane, calls: list[Call]) -> list[Any]:
        slots = self._slots or await self._find()
        try:
            if self.sharded:
                return await self._call_shards(slots, lane, calls)
            return await self._connection(slots[0][1], lane).execute(calls) if calls else []
        except BaseException:
            self.forget()
            raise

    async def _call_shards(self, slots: Slots, lane: Lane, calls: list[Call]) -> list[Any]:
        hosts = [self._host(slots, key_of(call)) for call in calls]
        by_host: dict[Host, list[Call]] = {}
        for host, call in zip(hosts, calls, strict=True):
            by_host.setdefault(host, []).append(call)
        sent = (self._connection(host, lane).execute(own) for host, own in by_host.items())
        replies = dict(zip(by_host, map(iter, await asyncio.gather(*sent)), strict=True))
        return [next(replies[host]) for host in hosts]

    async def connection_for(self, key: str) -> Connection:
        """A connection of the caller's own."""
        return _connector(self._host(await self._find(), key), self._url.options)

    def forget(self) -> None:
        """After any failure, since its cause may be that a master has changed."""
        self._slots = []

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    def _host(self, slots: Slots, key: str) -> Host:
        slot = key_slot(key.encode()) if self.sharded else 0
        for held, host in slots:
            if slot in held:
                return host
        raise StoreError(f"no server of the Redis Cluster has slot {slot}")

    async def _find(self) -> Slots:
        async with self._finding:
            self._slots = self._slots or await self._discover()
            return self._slots

    async def _discover(self) -> Slots:
        for _ in range(len(self._seeds) - 1):
            try:
                async with asyncio.timeout(_ASKING_SECONDS):
                    return await self._ask_next()
            except (StoreError, TimeoutError):
                continue
        return await self._ask_next()

    async def _ask_next(self) -> Slots:
        # A host that fails, or that hangs until the caller gives up, is left at the back.
        seed = self._seeds.pop(0)
        self._seeds.append(seed)
        name = self._url.master_name
        slots = await (self._ask_sentinel(seed, name) if name else self._ask_server(seed))
        self._seeds = list(dict.fromkeys([seed, *self._seeds]))
        return slots

    async def _ask_sentinel(self, seed: Host, name: str) -> Slots:
        master = await self._ask(seed, ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name))
        if not master:
            raise StoreError(f"the Sentinel knows no master named {name!r}")
        return [(_ALL_SLOTS, (master[0].decode(), int(master[1])))]

    async def _ask_server(self, seed: Host) -> Slots:
        if not self.sharded:
            self.sharded = b"cluster_enabled:1" in await self._ask(seed, ("INFO", "cluster"))
        if not self.sharded:
            return [(_ALL_SLOTS, seed)]
        slots = []
        for first, last, *servers in await self._ask(seed, ("CLUSTER", "SLOTS")):
            hosts = [((host or b"").decode() or seed[0], port) for host, port, *_ in servers]
            slots.append((range(first, last + 1), hosts[0]))
            self._seeds += [host for host in hosts if host not in self._seeds]
        return slots

    async def _ask(self, seed: Host, call: Call) -> Any:
        return (await self._connection(seed, Lane.DISCOVERY).execute([call]))[0]

    def _connection(self, host: Host, lane: Lane) -> RedisConnection:
        if (host, lane) not in self._connections:
            url = self._url
            at_sentinel = lane is Lane.DISCOVERY and url.master_name
            options = url.sentinel_options if at_sentinel else url.options
            replicas = self._replicas if lane in (Lane.COMMITS, Lane.CLAIMS) else 0
            self._connections[host, lane] = RedisConnection(_connector(host, options), replicas)
        return self._connections[host, lane]


def _connector(host: Host, options: dict[str, Any]) -> Connection:
    options = options | {
        "host": host[0],
        "port": host[1],
        "protocol": 2,
        # `RedisConnection` has its own timeout, and its own retry.
        "socket_timeout": None,
        "socket_connect_timeout": None,
        "retry": Retry(NoBackoff(), 0),
    }
    try:
        connection: Connection = options.pop("connection_class", Connection)(**options)
    except TypeError as error:
        raise StoreError(f"the URL has a bad parameter: {error}") from None
    return connection
