"""Rooms that this node can't run, as it lacks their game or can't decode their journal."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.quarantine import Quarantine
from cardhall_server.store.base import Listing, StoreError
from cardhall_server.telemetry.logs import log

UNREADABLE = "unreadable_room"

# An owner that never has a lease, so that any node may take the room.
_NOBODY = "nobody"
# For this long, another node is expected to take the room at any moment.
_HANDOVER_MS = 1000
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.02, 1


class UnreadableRooms:
    """Offers each such room to the other nodes, until one takes it or it expires."""

    def __init__(self, context: NodeContext, lease: Lease, quarantine: Quarantine) -> None:
        self.since_ms: dict[str, int] = {}
        self.offer: Callable[[str], None] = lambda code: None  # set by the router
        self._context = context
        self._lease = lease
        self._quarantine = quarantine

    def add(self, code: str) -> None:
        self.since_ms[code] = self._context.now_ms()
        self._context.spawn(self._keep_offering(code))

    def refusal(self, code: str) -> Refused:
        """It has `retry_after_ms` while another node may yet run the room."""
        since_ms = self.since_ms.get(code)
        if since_ms and not self._lease.alone and self._context.now_ms() < since_ms + _HANDOVER_MS:
            return unavailable()
        message = f"This server can't read {code}: it lacks the game, or the journal is damaged."
        return Refused(Code.SERVER_ERROR, message, UNREADABLE, 5000 if since_ms else None)

    async def remove(self, code: str) -> None:
        """Free its seats, and let its journal expire as a closed room's does."""
        store = self._context.store
        if isinstance(await self._give_up(code), str):
            raise unavailable()
        await store.directory.update([Listing(code, "", closed=True)])
        await store.journal.retire([code])
        self._quarantine.forget_takeovers(code)
        log.warning("unreadable_room_removed", extra={"room": code})

    async def _give_up(self, code: str) -> object:
        others = [node for node in self._lease.alive if node != self._lease.node]
        return await self._context.store.journal.claim(code, _NOBODY, others)

    async def _keep_offering(self, code: str) -> None:
        context, lease, pause = self._context, self._lease, _FIRST_PAUSE_SECONDS
        expiry_ms = self.since_ms[code] + context.settings.idle_seconds * 1000
        while True:
            with suppress(StoreError, Refused):
                owner = await context.store.journal.owner(code)
                if owner == lease.node:
                    await self._give_up(code)
                elif owner is None or owner in lease.alive:
                    break
                elif context.now_ms() >= expiry_ms:
                    await self.remove(code)
                    break
                self.offer(code)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        del self.since_ms[code]
