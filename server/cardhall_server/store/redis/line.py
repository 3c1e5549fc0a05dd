"""One connection to one Redis server, on which calls travel in groups.

A round trip costs far more than a call, and redis-py's client and pool cost more than both. So this
uses only its connection: one group is in flight, and the next gathers meanwhile.
"""

import asyncio
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from hiredis import pack_command
from redis import RedisError, ResponseError
from redis import exceptions as redis_errors
from redis.asyncio import Connection

from cardhall_server.store.base import StoreError

_PATIENCE_SECONDS = 2
_REPLICA_PATIENCE_MS = 1000

Word = bytes | str | int
# A command's words. Its key, or a script's first key, tells which server it is for.
Call = tuple[Word, ...]

_SOURCES: dict[Word, str] = {}


class Script:
    """Lua files, joined."""

    def __init__(self, *names: str) -> None:
        folder = files(__package__) / "lua"
        source = "".join((folder / f"{name}.lua").read_text() for name in names)
        self._digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        _SOURCES[self._digest] = source

    def __call__(self, keys: Sequence[str], *args: Word) -> Call:
        return ("EVALSHA", self._digest, len(keys), *keys, *args)


def key_of(call: Call) -> str:
    return str(call[3] if call[0] == "EVALSHA" else call[1])


class Line:
    def __init__(self, connection: Connection, replicas: int = 0) -> None:
        """With `replicas`, no group is done until that many have what it wrote."""
        self._connection = connection
        self._wait: list[Call] = [("WAIT", replicas, _REPLICA_PATIENCE_MS)] if replicas else []
        self._replicas = replicas
        self._gathered: list[tuple[Call, asyncio.Future[Any]]] = []
        self._sending: asyncio.Task[None] | None = None

    def send(self, call: Call) -> asyncio.Future[Any]:
        """The reply, or `StoreError`."""
        reply = asyncio.get_running_loop().create_future()
        self._gathered.append((call, reply))
        self._sending = self._sending or asyncio.create_task(self._send_all())
        return reply

    async def close(self) -> None:
        if sending := self._sending:
            sending.cancel()
            await asyncio.wait([sending])
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        while group := [(call, reply) for call, reply in self._gathered if not reply.done()]:
            self._gathered = []
            outcomes = await self._outcomes([call for call, _ in group])
            for (_, reply), outcome in zip(group, outcomes, strict=True):
                if reply.done():
                    continue
                if isinstance(outcome, Exception):
                    reply.set_exception(StoreError(str(outcome) or "it did not answer in time"))
                else:
                    reply.set_result(outcome)
        self._gathered, self._sending = [], None

    async def _outcomes(self, calls: list[Call]) -> list[Any]:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                try:
                    outcomes = await self._exchange(calls + self._wait)
                except redis_errors.ConnectionError:
                    # The connection may have died with an earlier Redis. All is safe to repeat.
                    outcomes = await self._exchange(calls + self._wait)
                if any(isinstance(outcome, redis_errors.NoScriptError) for outcome in outcomes):
                    await self._exchange([("SCRIPT", "LOAD", lua) for lua in _SOURCES.values()])
                    outcomes = await self._exchange(calls + self._wait)
        except (RedisError, OSError) as error:
            await self._connection.disconnect(nowait=True)
            return [error] * len(calls)
        confirmed = outcomes.pop() if self._wait else 0
        if isinstance(confirmed, Exception) or confirmed < self._replicas:
            unconfirmed = StoreError(f"fewer than {self._replicas} replicas confirmed a write")
            return [
                outcome if isinstance(outcome, Exception) else unconfirmed for outcome in outcomes
            ]
        return outcomes

    async def _exchange(self, calls: list[Call]) -> list[Any]:
        connection, outcomes = self._connection, []
        packed = b"".join(map(pack_command, calls))  # type: ignore[arg-type]
        await connection.send_packed_command(packed, check_health=False)
        for _ in calls:
            try:
                outcomes.append(await connection.read_response())
            except ResponseError as error:
                outcomes.append(error)
        return outcomes
