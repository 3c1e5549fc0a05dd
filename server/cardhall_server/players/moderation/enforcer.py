"""Brings each change of a ban or a mute to every node."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cardhall_server.cluster.messages import MODERATION_VERSION, SanctionChanged
from cardhall_server.cluster.router import RoomRouter
from cardhall_server.players.database import Database, DatabaseAway
from cardhall_server.players.moderation.sanctions import Sanction, changes_after, set_sanction
from cardhall_server.players.repeating import repeat
from cardhall_server.runtime.sanctions import Kind, SanctionChange

_POLL_SECONDS = 3
_CHANGES_AT_ONCE = 1000


class Enforcer:
    """Keeps a node's `Sanctions` current: from the other nodes, and failing that the database."""

    def __init__(self, router: RoomRouter, database: Database, on_ban: Callable[[], None]) -> None:
        """`on_ban` is to close the sockets of those who are banned."""
        self._context, self._router, self._database = router.context, router, database
        self._on_ban = on_ban
        self._number = 0  # of the last change that was read from the database
        router.on_sanction_changed = self._apply

    async def start(self) -> None:
        await self._catch_up()
        self._context.spawn(repeat(self._poll, "sanctions_unread"))

    async def impose(self, kind: Kind, sanction: Sanction, shorten: bool) -> None:
        """When this returns, it holds on every node that answers. Raises `DatabaseAway`."""
        change = await self._database.write(set_sanction, kind, sanction, shorten)
        self._apply(change)
        bus = self._router.bus
        nodes = [node for node, version in bus.versions.items() if version >= MODERATION_VERSION]
        for node in nodes:
            bus.send(node, SanctionChanged(change))
        # A node takes its messages in order, so its answer shows that it has the change.
        await self._router.reports.ask_all(nodes)

    async def _poll(self) -> None:
        await asyncio.sleep(_POLL_SECONDS)
        await self._catch_up()

    async def _catch_up(self) -> None:
        with suppress(DatabaseAway):  # the database logs that itself
            read = self._database.read
            while changes := await read(changes_after, self._number, _CHANGES_AT_ONCE):
                self._apply(*changes)
                self._number = changes[-1].number

    def _apply(self, *changes: SanctionChange) -> None:
        for change in changes:
            self._context.sanctions.apply(change)
        if any(change.kind == "ban" for change in changes):
            self._on_ban()
