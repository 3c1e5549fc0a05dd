"""On a room's owner, the stand-ins for clients that are connected to other nodes."""

from msgspec import msgpack

from cardhall_protocol.codec import JSON, MSGPACK, read_command
from cardhall_server.cluster import messages
from cardhall_server.cluster.bus import NodeBus
from cardhall_server.runtime.client import Client, Subscription
from cardhall_server.runtime.commands import AnyCall, Rejoin, RoomCommand
from cardhall_server.runtime.registry import RoomRegistry
from cardhall_server.runtime.requests import Request
from cardhall_server.telemetry.logs import log_fault

_decode_call = msgpack.Decoder(AnyCall).decode


class RemoteClient(Client):
    """To a room, a client like any other. All that it is told goes over its channel."""

    __slots__ = ("_bus", "_channel", "_node", "closed", "code")

    def __init__(self, bus: NodeBus, node: str, opening: messages.OpenChannel) -> None:
        super().__init__(MSGPACK if opening.binary else JSON, opening.unlimited, self._send_frame)
        self.code, self.player, self.name = opening.code, opening.player, opening.name
        self.closed: bool = False
        self._bus, self._node, self._channel = bus, node, opening.channel

    def subscribed(self, room: object, new: Subscription) -> None:
        fields = new.viewer is None, new.seated, new.joined_ms, new.seq, new.epoch
        self._bus.send(self._node, messages.Subscribed(self._channel, *fields))

    def unsubscribed(self, code: str, reason: str | None) -> None:
        self._bus.send(self._node, messages.Unsubscribed(self._channel, reason))

    def room_moved(self, code: str, subscription: Subscription) -> None:
        self._bus.send(self._node, messages.ChannelLost(self._channel))

    def _send_frame(self, frame: bytes, urgent: bool) -> None:
        self._bus.send(self._node, messages.Frame(self._channel, frame, urgent))


class RemoteClients:
    """All of this node's remote clients. It passes their commands to their rooms."""

    def __init__(self, registry: RoomRegistry, bus: NodeBus) -> None:
        self._registry = registry
        self._bus = bus
        self._clients: dict[tuple[str, int], RemoteClient] = {}  # by node and channel

    def receive(self, node: str, message: messages.ToOwner) -> None:
        channel = message.channel
        if isinstance(message, messages.OpenChannel):
            self._clients[node, channel] = RemoteClient(self._bus, node, message)
        elif isinstance(message, messages.CloseChannel):
            self._close(node, channel)
        elif not (client := self._clients.get((node, channel))):
            self._reset(node, channel)
        elif not (room := self._registry.get(client.code)):
            self._registry.load_soon(client.code)
            self._reset(node, channel)
        else:
            try:
                command = _command_in(message)
                room.handle(Request(client, command.id), command)
            except Exception as error:
                log_fault("relay_failed", error)
                self._reset(node, channel)

    def close_all(self, node: str) -> None:
        for channel in [channel for sender, channel in self._clients if sender == node]:
            self._reset(node, channel)

    def _reset(self, node: str, channel: int) -> None:
        self._close(node, channel)
        self._bus.send(node, messages.ChannelLost(channel))

    def _close(self, node: str, channel: int) -> None:
        if client := self._clients.pop((node, channel), None):
            client.closed = True
            if room := self._registry.get(client.code):
                room.disconnect(client)


def _command_in(
    message: messages.ClientCommand | messages.HttpCall | messages.Resubscribe,
) -> RoomCommand:
    if isinstance(message, messages.ClientCommand):
        command = read_command(message.command, MSGPACK)
        assert isinstance(command, RoomCommand)
        return command
    if isinstance(message, messages.HttpCall):
        call: AnyCall = _decode_call(message.call)
        return call
    since, epoch = message.seq, message.epoch
    return Rejoin(id=0, watch=message.watch, since=since, epoch=epoch, joined_ms=message.joined_ms)
