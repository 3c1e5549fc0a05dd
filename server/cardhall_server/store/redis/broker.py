"""Leases in a sorted set, and messages by sharded pub/sub."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from redis import RedisError

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.script import Call, Script

_RENEW = Script("renew")


class RedisBroker:
    """A `Broker` that all nodes on one Redis share."""

    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis

    async def renew(self, node: str, lease_ms: int) -> tuple[bool, list[str]]:
        added, nodes = await self._redis.call(Lane.NODES, _RENEW([keys.NODES], node, lease_ms))
        return not added, [other.decode() for other in nodes]

    async def release(self, node: str) -> None:
        await self._redis.call(Lane.NODES, ("ZREM", keys.NODES, node))

    async def publish(self, messages: list[tuple[str, bytes]]) -> None:
        calls: list[Call] = [("SPUBLISH", keys.channel(node), body) for node, body in messages]
        await self._redis.calls(Lane.NODES, calls)

    @asynccontextmanager
    async def subscribe(self, node: str) -> AsyncIterator[Callable[[], Awaitable[bytes]]]:
        async def next_message() -> bytes:
            kind, _, message = await connection.read_response()
            if kind != b"smessage":
                raise StoreError("Redis has moved this node's channel")
            return bytes(message)

        # Not redis-py's PubSub, which would hide a lost connection.
        connection = await self._redis.connection_for(keys.channel(node))
        try:
            await connection.send_command("SSUBSCRIBE", keys.channel(node))
            await connection.read_response()
            yield next_message
        except (RedisError, OSError) as error:
            raise StoreError(str(error)) from None
        finally:
            self._redis.forget()
            await connection.disconnect(nowait=True)
