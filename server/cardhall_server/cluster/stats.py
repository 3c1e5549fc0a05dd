"""Asking nodes about themselves, and asking one to drain: for the admin routes and metrics."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import count

from cardhall_server.cluster.bus import NodeBus
from cardhall_server.cluster.messages import StatsReply, StatsRequest, ToNode
from cardhall_server.telemetry.metrics import NodeStats

_TIMEOUT_SECONDS = 1


class ClusterStats:
    """Gets other nodes' stats, and gives them this node's."""

    def __init__(self, bus: NodeBus, own_stats: Callable[[bool], NodeStats]) -> None:
        """`own_stats` is told whether this node is to drain."""
        self._bus = bus
        self._own_stats = own_stats
        self._numbers = count(1)
        self._awaited: dict[int, asyncio.Future[NodeStats]] = {}

    async def ask(self, node: str, drain: bool = False) -> NodeStats | None:
        """None if the node doesn't answer in time."""
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        self._bus.send(node, StatsRequest(number, drain))
        try:
            return await asyncio.wait_for(self._awaited[number], _TIMEOUT_SECONDS)
        except TimeoutError:
            return None
        finally:
            del self._awaited[number]

    async def ask_all(self, nodes: Iterable[str]) -> list[NodeStats | None]:
        return await asyncio.gather(*map(self.ask, nodes))

    def receive(self, sender: str, message: ToNode) -> None:
        if isinstance(message, StatsRequest):
            self._bus.send(sender, StatsReply(message.number, self._own_stats(message.drain)))
        elif (awaited := self._awaited.get(message.number)) and not awaited.done():
            awaited.set_result(message.stats)
