"""What nodes send each other. Nodes of two releases meet during a rolling upgrade, so only add.

Most messages belong to a channel, which links one client's `RemoteRoom` to its `RemoteClient` on
the room's owner.
"""

from msgspec import Struct

from cardhall_server.telemetry.metrics import NodeReport


class ChannelMessage(Struct, array_like=True, gc=False):
    """The base of the messages of one channel, which the client's node has numbered."""

    channel: int


class OpenChannel(ChannelMessage, tag=1):
    """Tells the owner who the client is."""

    code: str
    player: str
    name: str
    binary: bool
    unlimited: bool


class ClientCommand(ChannelMessage, tag=2):
    """A socket's command, as MessagePack."""

    command: bytes


class Resubscribe(ChannelMessage, tag=3):
    """Stands for a `Rejoin`."""

    watch: bool
    joined_ms: int
    seq: int
    epoch: int | None


class CloseChannel(ChannelMessage, tag=4):
    """The client has gone, or needs the room no more."""


class Frame(ChannelMessage, tag=5):
    """What the room sends to the client, already encoded for it."""

    frame: bytes
    urgent: bool = True


class Subscribed(ChannelMessage, tag=6):
    """The client has joined the room."""

    watch: bool
    seated: bool
    joined_ms: int
    seq: int
    epoch: int


class Unsubscribed(ChannelMessage, tag=7):
    """The client is out of the room."""

    reason: str | None


class ChannelLost(ChannelMessage, tag=8):
    """The sender doesn't have the room, or has lost track of the channel."""


class HttpCall(ChannelMessage, tag=9):
    """A `Call` from an HTTP route, as MessagePack."""

    call: bytes


class ReportRequest(Struct, array_like=True, tag=10):
    """Asks a node about itself, and perhaps to drain."""

    number: int
    drain: bool


class ReportReply(Struct, array_like=True, tag=11):
    """Answers the `ReportRequest` of that number."""

    number: int
    report: NodeReport


Command = ClientCommand | HttpCall | Resubscribe
ToOwner = OpenChannel | Command | CloseChannel
ToClient = Frame | Subscribed | Unsubscribed | ChannelLost
ToNode = ReportRequest | ReportReply
NodeMessage = ToOwner | ToClient | ToNode


class Batch(Struct, array_like=True):
    """Messages that travel together. Batches are numbered, so that the receiver can tell a loss."""

    sender: str
    stream: int
    number: int
    messages: list[NodeMessage]
    leaving: bool = False
