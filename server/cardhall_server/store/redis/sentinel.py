"""Following a failover as the Sentinels announce it.

After `SENTINEL FAILOVER` the old master goes on taking writes for ten seconds, and then drops them.
No call fails meanwhile, so only a Sentinel can tell a node to leave it.
"""

import asyncio
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.subscription import NextMessage, subscription
from cardhall_server.store.redis.url import Host, RedisUrl, connector
from cardhall_server.telemetry.logs import log

# The Sentinel that leads a failover says this at least 0.1 s before it promotes a replica.
_BEGUN = "+elected-leader"
_ENDED = (
    "+promoted-slave",
    "+switch-master",
    "-failover-abort-no-good-slave",
    "-failover-abort-slave-timeout",
)
_LONGEST_FAILOVER_SECONDS = 5
_RETRY_SECONDS = 1


class Follower(Protocol):
    """What a watch needs of the client that starts it."""

    async def ask_sentinel(self, sentinel: Host) -> Host: ...

    def calls_held(self, sentinel: Host) -> AbstractAsyncContextManager[None]: ...

    async def follow(self, sentinel: Host, master: Host) -> None: ...


class SentinelWatch:
    """Listens to one Sentinel, and holds a client's calls back while that replaces the master."""

    def __init__(self, client: Follower, url: RedisUrl, sentinel: Host) -> None:
        self._client, self._url, self._sentinel = client, url, sentinel
        self._master: Host | None = None  # as this Sentinel last named it
        self._failing = False

    async def run(self) -> None:
        while True:
            try:
                # Also where a Sentinel lets nobody subscribe, a switch is thus found in a second.
                await self._check_master()
                await self._listen()
            except StoreError as error:
                if not self._failing:
                    where = "{}:{}".format(*self._sentinel)
                    log.warning("sentinel_away", extra={"sentinel": where, "why": str(error)})
                self._failing = True
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self) -> None:
        connection = connector(self._sentinel, self._url.sentinel_options)
        async with subscription(connection, "SUBSCRIBE", _BEGUN, *_ENDED) as next_message:
            self._failing = False
            while True:
                await self._check_master()
                if await self._next_event(next_message) == _BEGUN:
                    log.info("redis_failing_over")
                    held = self._client.calls_held(self._sentinel)
                    async with held, asyncio.timeout(_LONGEST_FAILOVER_SECONDS):
                        await self._next_event(next_message)

    async def _next_event(self, next_message: NextMessage) -> str:
        """A Sentinel may watch other masters too."""
        while True:
            event, details = await next_message()
            if self._url.master_name in details.decode(errors="replace").split():
                return event.decode()

    async def _check_master(self) -> None:
        """Only a change counts, as a Sentinel that has been away may still name an old master."""
        earlier, self._master = self._master, await self._client.ask_sentinel(self._sentinel)
        if earlier not in (None, self._master):
            await self._client.follow(self._sentinel, self._master)
