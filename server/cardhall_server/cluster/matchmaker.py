"""Quick matches, across all nodes."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from cardhall_server.runtime.context import NodeContext, result_of_task

MakeTable = Callable[[], Coroutine[Any, Any, str]]


class Matchmaker:
    """Finds a player a table in the directory, or has one made."""

    def __init__(self, context: NodeContext) -> None:
        self._context = context
        # By queue, the table that is being made, and how many more may wait for it.
        self._new_tables: dict[str, tuple[asyncio.Task[str], int]] = {}

    async def table_for(
        self, queue: str, seats: int, player: str, make: MakeTable | None
    ) -> str | None:
        """Without `make`, only a table at which the player already sits."""
        directory = self._context.store.directory
        while not (code := await directory.match(queue, player, make is not None)) and make:
            making, seats_left = self._new_tables.get(queue, (None, 0))
            if making and seats_left and not making.done():
                self._new_tables[queue] = making, seats_left - 1
                await asyncio.wait([making])  # a refusal is for its maker alone
            else:
                making = self._context.spawn(make())
                self._new_tables[queue] = making, seats - 1
                making.add_done_callback(partial(self._forget, queue))
                await result_of_task(making)
        return code

    def _forget(self, queue: str, made: asyncio.Task[str]) -> None:
        """Players choose the options, so there is no end of queues."""
        if queue in self._new_tables and self._new_tables[queue][0] is made:
            del self._new_tables[queue]
