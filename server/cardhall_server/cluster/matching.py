"""Quick matches, across all nodes."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from cardhall_server.store.base import Listing
from cardhall_server.world import World, outcome_of

MakeTable = Callable[[], Coroutine[Any, Any, str]]


@dataclass
class _Coming:
    """A table that is being made. As many as it will seat wait for it, and make no other."""

    making: asyncio.Task[str]
    seats_left: int


class Matchmaker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._coming: dict[str, _Coming] = {}

    async def table_for(
        self, queue: str, seats: int, player: str, make: MakeTable | None
    ) -> str | None:
        """Without `make`, only a table at which the player already sits."""
        directory = self._world.store.directory
        while not (code := await directory.match(queue, player, make is not None)) and make:
            coming = self._coming.get(queue)
            if coming and coming.seats_left and not coming.making.done():
                coming.seats_left -= 1
                await asyncio.wait([coming.making])  # a refusal is for its maker alone
            else:
                making = self._world.spawn(make())
                self._coming[queue] = _Coming(making, seats - 1)
                await outcome_of(making)
        return code

    async def unlist(self, queue: str, code: str) -> None:
        """For a table that the directory offered and that is not there."""
        await self._world.store.directory.post([Listing(code, "", queue=queue, closed=True)])
