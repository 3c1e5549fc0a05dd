"""Leases in a sorted set, and messages by sharded pub/sub."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from cardhall_server.store.redis import generations, keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.dumps import Dumps
from cardhall_server.store.redis.repair import Repair
from cardhall_server.store.redis.script import Call, Script

_RENEW, _NODES = Script("renew"), Script("nodes")


class RedisBroker:
    """A `Broker` that all nodes on one Redis share."""

    def __init__(self, redis: RedisClient, repair: Repair) -> None:
        self._redis = redis
        self._repair = repair
        self._dumps = Dumps(redis)
        # As of the last renewal.
        self._nodes: set[str] = set()
        self._changes: int | None = None

    async def renew(self, node: str, lease_ms: int) -> tuple[bool, list[str]]:
        added, nodes = await self._redis.call(Lane.NODES, _RENEW([keys.NODES], node, lease_ms))
        alive = [other.decode() for other in nodes]
        self._repair.renewed(node, not added, [*alive])
        is_outdated = self._nodes.difference(alive) or self._changes != self._redis.changes
        self._nodes, self._changes = set(alive), self._redis.changes
        if is_outdated and node == min(alive):
            await self._dumps.renew()
        else:
            await self._dumps.ask_again()
        return not added, alive

    async def nodes(self) -> list[str]:
        return [node.decode() for node in await self._redis.call(Lane.NODES, _NODES([keys.NODES]))]

    async def release(self, node: str) -> None:
        await self._repair.finish()
        await generations.stop_waiting_for(self._redis, node)
        await self._redis.call(Lane.NODES, ("ZREM", keys.NODES, node))
        await self._dumps.renew()

    async def publish(self, messages: list[tuple[str, bytes]]) -> None:
        calls: list[Call] = [("SPUBLISH", keys.channel(node), body) for node, body in messages]
        await self._redis.calls(Lane.NODES, calls)

    @asynccontextmanager
    async def subscribe(self, node: str) -> AsyncIterator[Callable[[], Awaitable[bytes]]]:
        async def next_message() -> bytes:
            _, body = await next_on_channel()
            return body

        async with self._redis.subscribe(keys.channel(node)) as next_on_channel:
            yield next_message
