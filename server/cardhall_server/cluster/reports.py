"""Asking nodes about themselves, and asking one to drain: for the admin routes and metrics."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import count

from cardhall_server.cluster.bus import NodeBus
from cardhall_server.cluster.messages import ReportReply, ReportRequest, ToNode
from cardhall_server.telemetry.metrics import NodeReport

_TIMEOUT_SECONDS = 1


class NodeReports:
    """Gets other nodes' reports, and gives them this node's."""

    def __init__(self, bus: NodeBus, own_report: Callable[[bool], NodeReport]) -> None:
        """`own_report` is told whether this node is to drain."""
        self._bus = bus
        self._own_report = own_report
        self._numbers = count(1)
        self._awaited: dict[int, asyncio.Future[NodeReport]] = {}

    async def ask(self, node: str, drain: bool = False) -> NodeReport | None:
        """None if the node doesn't answer in time."""
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        self._bus.send(node, ReportRequest(number, drain))
        try:
            return await asyncio.wait_for(self._awaited[number], _TIMEOUT_SECONDS)
        except TimeoutError:
            return None
        finally:
            del self._awaited[number]

    async def ask_all(self, nodes: Iterable[str]) -> list[NodeReport | None]:
        return await asyncio.gather(*map(self.ask, nodes))

    def receive(self, sender: str, message: ToNode) -> None:
        if isinstance(message, ReportRequest):
            self._bus.send(sender, ReportReply(message.number, self._own_report(message.drain)))
        elif (awaited := self._awaited.get(message.number)) and not awaited.done():
            awaited.set_result(message.report)
