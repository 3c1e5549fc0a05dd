"""A store in Redis: one script call for each change."""

import asyncio
import math
from collections.abc import Awaitable
from importlib.resources import files
from typing import Any

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.commands.core import AsyncScript

from cardhall_server.store import keys
from cardhall_server.store.base import Append, Claim, Outcome, StoreError

# Callers who owe someone a reply give up sooner than this.
_PATIENCE_SECONDS = 5
_CONNECTIONS = 16


class RedisStore:
    def __init__(self, url: str, history_steps: int, retention_seconds: float) -> None:
        self._redis = _connect(url, _CONNECTIONS)
        # A commit never queues for a connection behind loads and resumes.
        self._commits = _connect(url, 1)
        self._limits = (history_steps, math.ceil(retention_seconds * 1000))
        self._open = _script(self._redis, "open")
        self._create = _script(self._redis, "create")
        self._claim = _script(self._redis, "claim")
        self._append = _script(self._commits, "append")

    async def open(self, new_signing_key: bytes) -> bytes:
        format, signing_key = await _call(self._open([keys.META], [keys.FORMAT, new_signing_key]))
        if int(format) != keys.FORMAT:
            raise StoreError(
                f"it holds format {int(format)} and this Cardhall reads format {keys.FORMAT}. "
                "Upgrade Cardhall, or use another database."
            )
        return bytes(signing_key)

    async def close(self) -> None:
        await self._redis.aclose()
        await self._commits.aclose()

    async def create(self, code: str, founding: str, checkpoint: bytes) -> bool:
        stored = await _call(self._create(keys.of_room(code), [code, founding, checkpoint]))
        return bool(stored == founding.encode())

    async def live_rooms(self) -> list[str]:
        pipeline = self._redis.pipeline(transaction=False)
        for partition in range(keys.PARTITIONS):
            pipeline.smembers(keys.live(partition))
        return [code.decode() for codes in await _call(pipeline.execute()) for code in codes]

    async def claim(self, code: str) -> Claim | None:
        stored = await _call(self._claim(keys.of_room(code)))
        return Claim(stored[0], stored[1], stored[2:]) if stored else None

    async def append(self, appends: list[Append]) -> list[Outcome]:
        names: list[str] = []
        args: list[bytes | str | int] = [*self._limits]
        for a in appends:
            names += keys.of_room(a.code)
            args.append(
                f"{a.code} {a.epoch} {a.after_seq} {len(a.steps)} {a.checkpoint_seq} {a.closes:d}"
            )
            args += a.steps
            if a.checkpoint:
                args.append(a.checkpoint)
        return list(map(Outcome, await _call(self._append(names, args))))

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        entries = await _call(self._redis.xrange(keys.of_room(code).steps, first_seq, last_seq))
        return [fields[b"s"] for _, fields in entries]


def _connect(url: str, connections: int) -> Redis:
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=connections,
            # One timeout covers a whole call: the wait for a connection, the send and the reply.
            timeout=None,
            socket_timeout=None,
            socket_connect_timeout=None,
            # A pooled connection may have died with an earlier Redis. Every call is safe to repeat.
            retry=Retry(NoBackoff(), 1),
        )
    except ValueError as error:
        raise StoreError(str(error)) from None
    return Redis.from_pool(pool)


def _script(redis: Redis, name: str) -> AsyncScript:
    """It is sent again by itself if Redis has forgotten it."""
    return redis.register_script((files(__package__) / "lua" / f"{name}.lua").read_text())


async def _call(call: Awaitable[Any]) -> Any:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await call
    except TimeoutError:
        raise StoreError(f"no answer in {_PATIENCE_SECONDS} seconds") from None
    except (RedisError, OSError) as error:
        raise StoreError(str(error)) from None
