"""Subscriptions to Redis's channels. Not redis-py's PubSub, which would hide a lost connection."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from redis import RedisError
from redis.asyncio import Connection

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.connection import TIMEOUT_SECONDS, store_error

# Waits for a message, and gives its channel and its body.
NextMessage = Callable[[], Awaitable[tuple[bytes, bytes]]]


@asynccontextmanager
async def subscription(
    connection: Connection, command: str, *channels: str
) -> AsyncIterator[NextMessage]:
    """Uses the connection for nothing else, and closes it afterwards."""

    async def next_message() -> tuple[bytes, bytes]:
        kind, channel, body = await connection.read_response()
        if not kind.endswith(b"message"):
            raise StoreError("Redis has moved the channel")
        return channel, body

    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await connection.send_command(command, *channels)
            for _ in channels:
                await connection.read_response()
        yield next_message
    except (RedisError, OSError) as error:
        raise store_error(error) from None
    finally:
        await connection.disconnect(nowait=True)
