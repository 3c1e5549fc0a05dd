"""The signing key, bookmarks and the copy of the sanctions, in Redis."""

from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.script import Script

_SIGNING_KEY, _BOOKMARK = Script("signing_key"), Script("bookmark")


class RedisMetadata:
    """`Metadata` in a key for each value."""

    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis

    async def signing_key(self, offered: bytes) -> bytes:
        call = _SIGNING_KEY([keys.META], keys.FORMAT, offered)
        return bytes(await self._redis.call(Lane.CLAIMS, call))

    async def bookmark(self, name: str, value: str, keep_ms: int) -> None:
        await self._redis.call(Lane.READS, _BOOKMARK([keys.bookmark(name)], value, keep_ms))

    async def bookmarked(self, name: str) -> str | None:
        value = await self._redis.call(Lane.READS, ("GET", keys.bookmark(name)))
        return value.decode() if value else None

    async def put_sanctions(self, number: int, data: bytes) -> None:
        await self._redis.call(Lane.READS, ("HSET", keys.SANCTIONS, "number", number, "data", data))

    async def sanctions(self, known: int) -> tuple[int, bytes]:
        number, data = await self._redis.call(Lane.READS, ("HGET", keys.SANCTIONS, "number")), b""
        if int(number or 0) > known:
            call = "HMGET", keys.SANCTIONS, "number", "data"
            number, data = await self._redis.call(Lane.READS, call)
        return int(number or 0), data or b""
