"""Starts the node of an application that runs on another's ASGI server."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp, Receive, Scope, Send

from cardhall_protocol.errors import Code, Refused
from cardhall_server.http import api
from cardhall_server.node import Node
from cardhall_server.settings import BadSetting
from cardhall_server.store.base import StoreError
from cardhall_server.telemetry.logs import log


class Startup:
    """By the lifespan, or else at the first request: a mounted application is given no lifespan."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._started = False
        self._starting = asyncio.Lock()

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        await self._start()
        try:
            yield
        finally:
            self._started = False
            await self._node.stop()

    def middleware(self, app: ASGIApp, /) -> ASGIApp:
        async def start_first(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                if not self._started and scope["type"] != "lifespan":
                    await self._start()
            except (StoreError, BadSetting) as error:
                log.warning("store_away", extra={"why": str(error)})
                of_redis = isinstance(error, StoreError) and self._node.context.settings.redis
                what = "Redis" if of_redis else "database"
                refusal = Refused(Code.UNAVAILABLE, f"This server can't use its {what}. Try again.")
                return await api.router.refuse(refusal)(scope, receive, send)
            return await app(scope, receive, send)

        return start_first

    async def _start(self) -> None:
        async with self._starting:
            if not self._started:
                self._node.context.watchdog.start()
                await self._node.start(place=f"{secrets.token_hex(4)}/0")
                self._started = True
