"""Quick matches, across all nodes."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from cardhall_server.runtime.context import NodeContext, result_of_task
from cardhall_server.store.base import Listing

MakeTable = Callable[[], Coroutine[Any, Any, str]]


@dataclass
class _NewTable:
    """A table that is being made. As many as it will seat wait for it, and make no other."""

    making: asyncio.Task[str]
    seats_left: int


class Matchmaker:
    """Finds a player a table in the directory, or has one made."""

    def __init__(self, context: NodeContext) -> None:
        self._context = context
        self._new_tables: dict[str, _NewTable] = {}

    async def table_for(
        self, queue: str, seats: int, player: str, make: MakeTable | None
    ) -> str | None:
        """Without `make`, only a table at which the player already sits."""
        directory = self._context.store.directory
        while not (code := await directory.match(queue, player, make is not None)) and make:
            table = self._new_tables.get(queue)
            if table and table.seats_left and not table.making.done():
                table.seats_left -= 1
                await asyncio.wait([table.making])  # a refusal is for its maker alone
            else:
                making = self._context.spawn(make())
                self._new_tables[queue] = _NewTable(making, seats - 1)
                await result_of_task(making)
        return code

    async def unlist(self, queue: str, code: str) -> None:
        """For a table that the directory offered and that is not there."""
        await self._context.store.directory.update([Listing(code, "", queue=queue, closed=True)])
