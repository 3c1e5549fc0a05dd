"""What a room and a socket need of each other, on one node or across two."""

from dataclasses import dataclass
from typing import Protocol

from cardhall_protocol import commands
from cardhall_protocol.codec import Form
from cardhall_protocol.errors import Code, Refused
from cardhall_server.hall.errands import Errand


class Rejoin(commands.Join, kw_only=True):
    """A join that a node makes for its socket after a room has moved. The player did nothing."""

    joined_ms: int


Command = commands.Join | commands.RoomCommand | Errand


def replaced() -> Refused:
    message = "A newer socket took this seat. Open another socket to take it back."
    return Refused(Code.FORBIDDEN, message)


@dataclass(slots=True)
class Member:
    viewer: str | None  # whose secrets it is shown
    seated: bool
    joined_ms: int
    seq: int  # of the last step that it was sent
    epoch: int


class Door(Protocol):
    """A way in to a room."""

    code: str

    def obey(self, client: "Client", command: Command) -> None:
        """The client gets exactly one reply."""

    def drop(self, client: "Client") -> None:
        """The socket has gone. That is not leaving: the seat is kept."""


class Send(Protocol):
    def __call__(self, frame: bytes, urgent: bool = True) -> None:
        """A frame that is not urgent may wait a moment for the next."""


class Client(Protocol):
    """None of these waits, or calls back into the room."""

    player: str
    name: str
    form: Form
    unlimited: bool
    closed: bool

    @property
    def send(self) -> Send: ...

    def refuse(self, refusal: Refused, id: int | None) -> None: ...

    def entered(self, door: Door, member: Member) -> None:
        """From now on the door is to be told when this client goes."""

    def exited(self, code: str, why: str | None) -> None:
        """The client is out of the room. `why` is None if it knows that already."""

    def moved(self, code: str, member: Member) -> None:
        """The room has another owner now."""
