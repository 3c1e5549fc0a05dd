"""Commands that the server itself gives to rooms, and that no socket may send.

They travel between nodes of different releases, so their tags and fields never change.
"""

from msgspec import Struct, field

from cardhall_engine.cards import Cards
from cardhall_protocol import commands
from cardhall_protocol.messages import Message, Snapshot
from cardhall_server.room.creation import RoomTemplate
from cardhall_server.room.records import Round


class Rejoin(commands.Join, kw_only=True):
    """A join that a node makes for its socket after a room has moved. The player did nothing."""

    joined_ms: int


class Draw(Struct, tag_field="t", tag="draw"):
    """Asks for the next few cards of a dealt hand."""

    count: int
    key: str


PlayerAction = commands.Join | commands.Ready | commands.Move | commands.Leave | Draw


class Call(commands.RoomCommand, kw_only=True):
    """A command from an HTTP route. It is safe to repeat, and its reply is a `RoomReport`."""

    room: str = ""


class PlayerCall(Call, tag="call", kw_only=True):
    """A player's request. It speaks for the seat, and takes nothing from that player's socket."""

    action: PlayerAction | None = field(name="deed", default=None)
    template: RoomTemplate | None = None  # of the tables that a quick match chooses among
    bookmarked: bool = False  # the server remembered the code, so it is no guess


class Inspect(Call, tag="look", kw_only=True):
    """Asks for what a spectator may see."""


class CloseRoom(Call, tag="close", kw_only=True):
    """The admin closes the room."""


class RemovePlayer(Call, tag="remove", kw_only=True):
    """The admin takes a player's seat away."""

    player: str


AnyCall = PlayerCall | Inspect | CloseRoom | RemovePlayer
RoomCommand = commands.Join | commands.RoomCommand


class RoomReport(Message, tag="report", kw_only=True):
    """The room after a `Call`. It stays within the server."""

    snapshot: Snapshot
    owner: str
    participants: tuple[str, ...]
    reserved: tuple[str, ...]
    ref: str | None
    unfinished: Round | None  # with its hidden cards
    move_seq: int = 0  # of the step that holds the call's move
    drawn: Cards = ()
