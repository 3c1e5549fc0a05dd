"""Leases and messages in memory."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager


class MemoryBroker:
    """A `Broker` for a server without Redis, and for the simulation."""

    def __init__(self, now_ms: Callable[[], int]) -> None:
        self._now_ms = now_ms
        self._leases: dict[str, int] = {}
        self._inboxes: dict[str, asyncio.Queue[bytes]] = {}

    async def renew(self, node: str, lease_ms: int) -> tuple[bool, list[str]]:
        now_ms = self._now_ms()
        self._leases = {other: ms for other, ms in self._leases.items() if ms > now_ms}
        unbroken = node in self._leases
        self._leases[node] = now_ms + lease_ms
        return unbroken, list(self._leases)

    async def nodes(self) -> list[str]:
        return [node for node, until_ms in self._leases.items() if until_ms > self._now_ms()]

    async def release(self, node: str) -> None:
        self._leases.pop(node, None)

    async def publish(self, messages: list[tuple[str, bytes]]) -> None:
        for node, message in messages:
            if node in self._inboxes:
                self._inboxes[node].put_nowait(message)

    @asynccontextmanager
    async def subscribe(self, node: str) -> AsyncIterator[Callable[[], Awaitable[bytes]]]:
        self._inboxes[node] = asyncio.Queue()
        try:
            yield self._inboxes[node].get
        finally:
            del self._inboxes[node]
