"""One pipelined connection to one Redis server.

redis-py connects and logs in. After that, hiredis reads and writes the bare socket, because a call
through redis-py costs as much CPU as several moves.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import hiredis
import redis.asyncio
from msgspec import Struct
from redis import RedisError
from redis.exceptions import NoPermissionError

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.script import LOAD_SCRIPTS, Call

TIMEOUT_SECONDS = 2
_REPLICA_TIMEOUT_MS = 1000
_NO_ANSWER = "it did not answer in time"


class _Disconnected(StoreError):
    """The server closed the connection."""


class NotMaster(StoreError):
    """The server has become a replica."""


class NotPermitted(StoreError):
    """The ACL user lacks a permission."""


class OutOfMemory(StoreError):
    """The server has reached its `maxmemory`."""


class BeingRepaired(StoreError):
    """A node may yet write back what the server has lost."""

    def __str__(self) -> str:
        return "the nodes are checking what Redis has kept"


# By the first word of Redis's reply.
_ERRORS: dict[str, type[StoreError]] = {
    "READONLY": NotMaster,
    "MASTERDOWN": NotMaster,
    "NOPERM": NotPermitted,
    "OOM": OutOfMemory,
    "REPAIRING": BeingRepaired,
}


def store_error(error: Exception) -> StoreError:
    """For an error of redis-py, which drops that first word, or of hiredis or a socket."""
    text = str(error) or _NO_ANSWER
    word = "NOPERM" if isinstance(error, NoPermissionError) else text.partition(" ")[0]
    return _ERRORS.get(word, StoreError)(text)


class Master(NamedTuple):
    """What a master says of itself as a node connects. It is empty if `INFO` is not allowed."""

    run_id: str = ""
    replication_id: str = ""  # changes at a promotion too
    # It has no append-only file and was never a replica, so it began with a dump or with nothing.
    from_dump: bool = False

    @classmethod
    def of(cls, info: bytes) -> Self:
        fields = read_info(info)
        from_dump = (
            fields.get("aof_enabled") == fields.get("total_net_repl_input_bytes", "0") == "0"
        )
        return cls(fields.get("run_id", ""), fields.get("master_replid", ""), from_dump)


def read_info(info: bytes) -> dict[str, str]:
    lines = info.decode(errors="replace").splitlines()
    return {name: value for name, _, value in (line.partition(":") for line in lines)}


class _Exchange(Struct):
    """Calls that were written together, and the replies to them so far."""

    count: int
    deadline: float
    done: asyncio.Future[list[Any]]
    replies: list[Any] = []


class _Pipeline(asyncio.Protocol):
    """An open socket to Redis. It closes itself if a reply is late."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.sent = 0  # how many exchanges
        # The reply to the last `WAIT`, and how many exchanges were sent before it.
        self.waited: tuple[Any, int] = 0, 0
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader()
        self._waiting: deque[_Exchange] = deque()
        self._timer: asyncio.TimerHandle | None = None
        transport.set_protocol(self)

    def send(self, calls: list[Call]) -> asyncio.Future[list[Any]]:
        loop = self._loop
        exchange = _Exchange(len(calls), loop.time() + TIMEOUT_SECONDS, loop.create_future())
        if self.transport.is_closing():
            raise _Disconnected("the connection was closed")
        self.transport.write(b"".join(map(hiredis.pack_command, calls)))  # type: ignore[arg-type]
        self._waiting.append(exchange)
        self.sent += 1
        if self._timer is None:
            self._timer = loop.call_later(TIMEOUT_SECONDS, self._check_deadline, exchange)
        return exchange.done

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        while self._waiting and (reply := self._reader.gets()) is not False:
            exchange = self._waiting[0]
            exchange.replies.append(reply)
            if len(exchange.replies) == exchange.count:
                self._waiting.popleft()
                if not exchange.done.cancelled():
                    exchange.done.set_result(exchange.replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self.abort(_Disconnected("the connection was closed"))

    def abort(self, error: StoreError) -> None:
        if self._timer:
            self._timer.cancel()
        self.transport.abort()
        while self._waiting:
            if not (done := self._waiting.popleft().done).cancelled():
                done.set_exception(error)

    def _check_deadline(self, timed: _Exchange) -> None:
        self._timer = None
        if self._waiting and self._waiting[0] is timed:
            self.abort(StoreError(_NO_ANSWER))
        elif self._waiting:
            oldest = self._waiting[0]
            self._timer = self._loop.call_at(oldest.deadline, self._check_deadline, oldest)


class RedisConnection:
    """Sends calls to one server, and connects again whenever it has to."""

    def __init__(
        self,
        connector: redis.asyncio.Connection,
        replicas: int = 0,
        on_connect: Callable[[Master], None] | None = None,
    ) -> None:
        """With `replicas`, no call is done until that many have what it wrote."""
        self._on_connect = on_connect
        self._connector = connector
        self._replicas = replicas
        self._send = self._send_and_wait if replicas else _Pipeline.send
        self._pipeline: _Pipeline | None = None
        self._connecting, self._waiting = asyncio.Lock(), asyncio.Lock()
        self._aborts = 0

    async def execute(self, calls: list[Call]) -> list[Any]:
        """The replies, or `StoreError`. Every call must be safe to repeat."""
        try:
            replies = await self._send(self._pipeline or await self._connect(), calls)
        except _Disconnected:
            # The connection may have died with an earlier Redis.
            replies = await self._send(await self._connect(), calls)
        for reply in replies:
            if type(reply) is hiredis.ReplyError:
                if str(reply).startswith("NOSCRIPT") and calls[0] is not LOAD_SCRIPTS[0]:
                    return (await self.execute(LOAD_SCRIPTS + calls))[len(LOAD_SCRIPTS) :]
                if self._replicas and reply is replies[-1]:
                    raise StoreError(f"it refused WAIT, which --redis-replicas needs: {reply}")
                raise store_error(reply)
        if self._replicas and replies.pop() < self._replicas:
            raise StoreError(f"fewer than {self._replicas} replicas confirmed a write")
        return replies

    def abort(self, why: str) -> None:
        """Fail the calls that are under way. The next one connects again."""
        self._aborts += 1
        if self._pipeline:
            self._pipeline.abort(StoreError(why))

    async def close(self) -> None:
        self.abort("this node is stopping")
        await self._connector.disconnect(nowait=True)

    async def _send_and_wait(self, pipeline: _Pipeline, calls: list[Call]) -> list[Any]:
        """`WAIT` blocks the connection, so all calls that come during one share the next."""
        replies, number = pipeline.send(calls), pipeline.sent
        try:
            async with self._waiting:
                if pipeline.waited[1] < number:
                    before, wait = pipeline.sent, ("WAIT", self._replicas, _REPLICA_TIMEOUT_MS)
                    pipeline.waited = (await pipeline.send([wait]))[0], before
            return [*await replies, pipeline.waited[0]]
        finally:
            replies.cancel()

    async def _connect(self) -> _Pipeline:
        connector, aborts = self._connector, self._aborts
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._connecting:
                if self._pipeline is None or self._pipeline.transport.is_closing():
                    await connector.disconnect(nowait=True)
                    await connector.connect()  # type: ignore[no-untyped-call]
                    # Not public, which is why pyproject.toml bounds redis-py's version.
                    writer: Any = connector._writer
                    pipeline = _Pipeline(writer.transport)
                    if self._on_connect:
                        (info,) = await pipeline.send([("INFO",)])
                        self._on_connect(Master.of(info) if isinstance(info, bytes) else Master())
                    self._pipeline = pipeline
                if self._aborts != aborts:
                    raise StoreError("the call was given up while it connected")
                return self._pipeline
        except (RedisError, OSError) as error:
            raise store_error(error) from None
