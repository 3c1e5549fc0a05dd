"""What a room needs of a socket."""

from typing import TYPE_CHECKING, Protocol

from cardhall_protocol.codec import Form

if TYPE_CHECKING:
    from cardhall_server.hall.host import Host


class Client(Protocol):
    player: str
    name: str
    form: Form
    closed: bool

    def send(self, frame: bytes) -> None:
        """Never waits, and never calls back into a room."""

    def entered(self, host: "Host") -> None:
        """From now on the room is to be told when this client goes."""

    def exited(self, code: str, why: str | None) -> None:
        """The client is out of the room. `why` is None if it knows that already."""
