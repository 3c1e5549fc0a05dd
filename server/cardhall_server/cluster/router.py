"""Gives a client a handle on any room, whichever node owns it."""

from collections.abc import Callable
from itertools import count

from cardhall_server.cluster import messages
from cardhall_server.cluster.bus import NodeBus
from cardhall_server.cluster.remote_client import RemoteClients
from cardhall_server.cluster.remote_room import RemoteRoom
from cardhall_server.cluster.reports import NodeReports
from cardhall_server.runtime.client import Client, Subscription
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.registry import RoomRegistry
from cardhall_server.runtime.requests import ReplyDeadlines
from cardhall_server.runtime.room import LocalRoom
from cardhall_server.telemetry.logs import log_fault
from cardhall_server.telemetry.metrics import NodeReport

# Both have `code`, `handle` and `disconnect`, so a client need not know which it has.
RoomHandle = LocalRoom | RemoteRoom


class RoomRouter:
    """Finds rooms for this node's clients, and routes what other nodes send to its channel."""

    def __init__(
        self,
        context: NodeContext,
        registry: RoomRegistry,
        own_report: Callable[[bool], NodeReport],
        on_node_change: Callable[[str, bool], None],
    ) -> None:
        """`on_node_change` is told of a node that is new, or else that is leaving."""
        self.context = context
        self.registry = registry
        self.on_node_change = on_node_change
        self.deadlines = ReplyDeadlines()
        self.bus = NodeBus(context, registry.lease, self)
        self.reports = NodeReports(self.bus, own_report)
        self._remote_clients = RemoteClients(registry, self.bus)
        self._remote_rooms: dict[tuple[Client, str], RemoteRoom] = {}
        self._channels: dict[int, RemoteRoom] = {}
        self._numbers = count(1)

    async def find(self, client: Client, code: str) -> RoomHandle | None:
        """The handle is to be used before anything else is awaited."""
        if (client, code) not in self._remote_rooms:
            location = await self.registry.locate(code)
            if (client, code) not in self._remote_rooms:
                if not isinstance(location, str):
                    return location
                self._new_remote_room(client, code, None).connect(location)
        return self._remote_rooms[client, code]

    def follow(self, client: Client, code: str, subscription: Subscription) -> RemoteRoom:
        """Keep a socket in a room that has left this node."""
        room = self._new_remote_room(client, code, subscription)
        room.reconnect()
        return room

    def heartbeat(self) -> None:
        present = self.registry.lease.alive + self.registry.lease.leaving
        self.bus.heartbeat(present)
        for node in sorted({room.owner for room in self._channels.values()}.difference(present)):
            self.messages_lost(node)

    # From the bus

    def receive(self, sender: str, batch: list[messages.NodeMessage]) -> None:
        touched: dict[RemoteRoom, None] = {}
        for message in batch:
            if isinstance(message, messages.ToClient):
                if room := self._channels.get(message.channel):
                    touched[room] = None
                    try:
                        room.receive(message)
                    except Exception as error:
                        log_fault("relay_failed", error)
                        room.reconnect()
            elif isinstance(message, messages.ToOwner):
                self._remote_clients.receive(sender, message)
            else:
                self.reports.receive(sender, message)
        # Only now, as `Subscribed` follows the reply to its join.
        for room in touched:
            room.close_if_unused()

    def messages_lost(self, sender: str) -> None:
        self._remote_clients.close_all(sender)
        for room in [room for room in self._channels.values() if room.owner == sender]:
            room.reconnect()

    # From the remote rooms

    def open_channel(self, room: RemoteRoom) -> int:
        channel = next(self._numbers)
        self._channels[channel] = room
        return channel

    def close_channel(self, channel: int) -> None:
        if room := self._channels.pop(channel, None):
            self.bus.send(room.owner, messages.CloseChannel(channel))

    def forget(self, room: RemoteRoom) -> None:
        if self._remote_rooms.get((room.client, room.code)) is room:
            del self._remote_rooms[room.client, room.code]

    def _new_remote_room(
        self, client: Client, code: str, subscription: Subscription | None
    ) -> RemoteRoom:
        room = self._remote_rooms[client, code] = RemoteRoom(self, client, code, subscription)
        return room
