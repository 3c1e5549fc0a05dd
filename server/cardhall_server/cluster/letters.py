"""What nodes send each other. Nodes of two releases meet during a rolling restart, so add only.

Most letters are about one stay: one socket in one room, between the socket's node and the room's.
"""

from msgspec import Struct

from cardhall_server.meters import Figures


class Letter(Struct, array_like=True):
    stay: int


class Open(Letter, tag=1):
    code: str
    player: str
    name: str
    binary: bool
    unlimited: bool


class Ask(Letter, tag=2):
    command: bytes  # as MessagePack


class Return(Letter, tag=3):
    """A `Rejoin`."""

    watch: bool
    joined_ms: int
    seq: int
    epoch: int | None


class Drop(Letter, tag=4):
    pass


class Frame(Letter, tag=5):
    frame: bytes
    urgent: bool = True


class Entered(Letter, tag=6):
    watch: bool
    seated: bool
    joined_ms: int
    seq: int
    epoch: int


class Exited(Letter, tag=7):
    why: str | None


class Gone(Letter, tag=8):
    """This node doesn't have the room, or has lost track of the stay."""


class Send(Letter, tag=9):
    errand: bytes  # as MessagePack


class Inquiry(Struct, array_like=True, tag=10):
    number: int
    drain: bool


class Account(Struct, array_like=True, tag=11):
    number: int
    figures: Figures


ToOwner = Open | Ask | Send | Return | Drop
ToSocket = Frame | Entered | Exited | Gone
ToNode = Inquiry | Account
Mail = ToOwner | ToSocket | ToNode


class Batch(Struct, array_like=True):
    """Batches are numbered for each receiver, who can thus tell that one was lost."""

    sender: str
    stream: int
    number: int
    letters: list[Mail]
    leaving: bool = False
