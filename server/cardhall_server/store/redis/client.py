"""Sends each call to the Redis server that holds its key.

redis-py's own Cluster client can't send `WAIT` after a script on one connection, so all three kinds
of Redis are reached alike: find the master, and talk to it as to a standalone server.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from enum import IntEnum, auto
from functools import partial
from typing import Any

from redis.asyncio import Connection
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.connection import Master, NotMaster, RedisConnection
from cardhall_server.store.redis.script import Call, Script, key_of
from cardhall_server.store.redis.sentinel import SentinelWatch
from cardhall_server.store.redis.subscription import NextMessage, subscription
from cardhall_server.store.redis.url import Host, connector, read_url

# For each host that is asked for the masters, if there is another to ask.
_ASKING_SECONDS = 0.7
_ALL_SLOTS = range(REDIS_CLUSTER_HASH_SLOTS)
_MARK = Script("mark")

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
        # Rises whenever a key's master may be another process than before.
        self.changes = 0
        self.url = read_url(url)
        self._replicas = replicas
        self._seeds = list(self.url.hosts)
        self._slots: Slots = []
        self._last_slots: Slots = []
        self._masters: dict[Host, Master] = {}
        self._finding = asyncio.Lock()
        self._connections: dict[tuple[Host, Lane], RedisConnection] = {}
        self._subscribed: set[Connection] = set()
        self._watches: list[asyncio.Task[None]] = []

    async def call(self, lane: Lane, call: Call) -> Any:
        return (await self.calls(lane, [call]))[0]

    async def calls(self, lane: Lane, calls: list[Call]) -> list[Any]:
        slots = self._slots or await self._find()
        try:
            if self.sharded:
                return await self._call_shards(slots, lane, calls)
            return await self._connection(slots[0][1], lane).execute(calls) if calls else []
        except NotMaster:
            # The same address may lead to the new master by now, but only on a new connection.
            await self._leave_masters()
            raise
        except BaseException:
            self._slots = []  # the cause may be that a master has changed
            raise

    async def read_committed(self, calls: list[Call]) -> list[Any]:
        """A master has a step before the replicas do. This answers only once they have it too."""
        if not (self._replicas and calls):
            return await self.calls(Lane.READS, calls)
        marks = [_MARK([f"{key}:read"]) for key in set(map(key_of, calls))]
        return (await self.calls(Lane.CLAIMS, calls + marks))[: len(calls)]

    async def masters(self) -> set[Host]:
        return {host for _, host in await self._find()}

    async def call_master(self, master: Host, lane: Lane, call: Call) -> Any:
        return (await self._connection(master, lane).execute([call]))[0]

    async def masters_of(self, keys: Sequence[str]) -> list[Master]:
        await self.calls(Lane.NODES, [("EXISTS", key) for key in keys])  # connects to each
        slots = self._slots or await self._find()
        return [self._masters.get(self._host(slots, key), Master()) for key in keys]

    async def scan(self, pattern: str, type: str, count: int) -> AsyncIterator[list[bytes]]:
        """The keys of every master. Some may come twice."""
        for host in await self.masters():
            cursor = None
            while cursor != b"0":
                call = "SCAN", cursor or 0, "MATCH", pattern, "COUNT", count, "TYPE", type
                cursor, names = await self.call_master(host, Lane.READS, call)
                yield names

    async def _call_shards(self, slots: Slots, lane: Lane, calls: list[Call]) -> list[Any]:
        hosts = [self._host(slots, key_of(call)) for call in calls]
        by_host: dict[Host, list[Call]] = {}
        for host, call in zip(hosts, calls, strict=True):
            by_host.setdefault(host, []).append(call)
        sent = (self._connection(host, lane).execute(own) for host, own in by_host.items())
        replies = dict(zip(by_host, map(iter, await asyncio.gather(*sent)), strict=True))
        return [next(replies[host]) for host in hosts]

    @asynccontextmanager
    async def subscribe(self, channel: str) -> AsyncIterator[NextMessage]:
        connection = connector(self._host(await self._find(), channel), self.url.options)
        try:
            async with subscription(connection, "SSUBSCRIBE", channel) as next_message:
                self._subscribed.add(connection)
                yield next_message
        except BaseException:
            self._slots = []
            raise
        finally:
            self._subscribed.discard(connection)

    async def close(self) -> None:
        watches, self._watches, self._slots = self._watches, [], []  # it may be used again
        for watch in watches:
            watch.cancel()
        await asyncio.gather(*watches, return_exceptions=True)
        for connection in self._connections.values():
            await connection.close()

    # For a `SentinelWatch`

    async def ask_sentinel(self, sentinel: Host) -> Host:
        name = self.url.master_name or ""
        master = await self._ask(sentinel, ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name))
        if not master:
            raise StoreError(f"the Sentinel knows no master named {name!r}")
        return master[0].decode(), int(master[1])

    @asynccontextmanager
    async def calls_held(self, sentinel: Host) -> AsyncIterator[None]:
        """Calls wait until this ends, and then go to the master that `sentinel` names."""
        async with self._finding:
            self._ask_first(sentinel)
            await self._leave_masters()
            yield

    async def follow(self, sentinel: Host, master: Host) -> None:
        async with self._finding:
            if self._slots != [(_ALL_SLOTS, master)]:
                self._ask_first(sentinel)
                await self._leave_masters()

    # Finding the masters

    async def _leave_masters(self) -> None:
        """Calls that are under way fail, since what they wrote may not last."""
        self._slots = []
        for (_, lane), connection in self._connections.items():
            if lane is not Lane.DISCOVERY:
                connection.abort("its master is changing")
        while self._subscribed:
            await self._subscribed.pop().disconnect(nowait=True)

    def _host(self, slots: Slots, key: str) -> Host:
        slot = key_slot(key.encode()) if self.sharded else 0
        for held, host in slots:
            if slot in held:
                return host
        raise StoreError(f"no server of the Redis Cluster has slot {slot}")

    async def _find(self) -> Slots:
        async with self._finding:
            self._slots = self._slots or await self._discover()
            self.changes += self._slots != self._last_slots
            self._last_slots = self._slots
            if self.url.master_name and not self._watches:
                watches = [SentinelWatch(self, self.url, sentinel) for sentinel in self.url.hosts]
                self._watches = [asyncio.create_task(watch.run()) for watch in watches]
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
        if self.url.master_name:
            slots = [(_ALL_SLOTS, await self.ask_sentinel(seed))]
        else:
            slots = await self._ask_server(seed)
        self._ask_first(seed)
        return slots

    def _ask_first(self, seed: Host) -> None:
        self._seeds = list(dict.fromkeys([seed, *self._seeds]))

    async def _ask_server(self, seed: Host) -> Slots:
        if not self.sharded:
            # Unlike INFO, HELLO is open to every ACL user.
            self.sharded = b"cluster" in await self._ask(seed, ("HELLO", 2))
        if not self.sharded:
            return [(_ALL_SLOTS, seed)]
        slots = []
        for first, last, *servers in await self._ask(seed, ("CLUSTER", "SLOTS")):
            hosts = [((host or b"").decode() or seed[0], port) for host, port, *_ in servers]
            slots.append((range(first, last + 1), hosts[0]))
            self._seeds += [host for host in hosts if host not in self._seeds]
        return sorted(slots, key=lambda each: each[0].start)

    async def _ask(self, seed: Host, call: Call) -> Any:
        return (await self._connection(seed, Lane.DISCOVERY).execute([call]))[0]

    def _connection(self, host: Host, lane: Lane) -> RedisConnection:
        if (host, lane) not in self._connections:
            url = self.url
            at_sentinel = lane is Lane.DISCOVERY and url.master_name
            options = url.sentinel_options if at_sentinel else url.options
            replicas = self._replicas if lane in (Lane.COMMITS, Lane.CLAIMS) else 0
            on_connect = None if lane is Lane.DISCOVERY else partial(self._note_master, host)
            connection = RedisConnection(connector(host, options), replicas, on_connect)
            self._connections[host, lane] = connection
        return self._connections[host, lane]

    def _note_master(self, host: Host, master: Master) -> None:
        self.changes += not master.run_id or master != self._masters.get(host)
        self._masters[host] = master
