"""What a room is asked by those who have no socket in it, and what it tells them.

Each errand is safe to repeat, and is answered by one `Report` or one refusal.
"""

from msgspec import Struct

from cardhall_engine.cards import Cards
from cardhall_protocol import commands
from cardhall_protocol.messages import Message, Snapshot
from cardhall_server.room.records import Round


class Draw(Struct, tag_field="t", tag="draw"):
    count: int
    key: str


Deed = commands.Join | commands.Ready | commands.Move | commands.Leave | Draw


class Call(commands.Command, tag="call", kw_only=True):
    """A player's request. It speaks for the seat, and takes nothing from that player's socket."""

    deed: Deed | None = None


class Look(commands.Command, tag="look", kw_only=True):
    """At what a spectator may see."""


class Close(commands.Command, tag="close", kw_only=True):
    pass


class Remove(commands.Command, tag="remove", kw_only=True):
    player: str


Errand = Call | Look | Close | Remove


class Report(Message, tag="report", kw_only=True):
    """The room after the errand. It stays within the server."""

    snapshot: Snapshot
    owner: str
    participants: tuple[str, ...]
    reserved: tuple[str, ...]
    ref: str | None
    unfinished: Round | None  # with its hidden cards
    move_seq: int = 0  # of the step that holds the call's move
    drawn: Cards = ()
