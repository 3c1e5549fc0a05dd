"""A client as a room sees it: a socket, an HTTP request, or a socket on another node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardhall_protocol.codec import Codec
from cardhall_protocol.errors import Refused

if TYPE_CHECKING:
    from cardhall_server.cluster.router import RoomHandle


@dataclass(slots=True)
class Subscription:
    """A client's place among those who are sent a room's steps."""

    viewer: str | None  # the player whose secrets it is shown
    seated: bool
    joined_ms: int
    seq: int  # of the last step that it was sent; on the owner, `Subscribers` knows of later ones
    epoch: int


class Client:
    """The base of all that send commands to rooms. No method waits, or calls back into a room."""

    def __init__(self, codec: Codec, unlimited: bool, send: Callable[[bytes, bool], None]) -> None:
        self.player = self.name = ""
        self.codec = codec
        self.unlimited = unlimited
        # The last few rooms that a socket has been told it is out of, as it was in them.
        self.past_rooms: dict[str, Subscription] = {}
        # Takes a frame, and whether it is urgent. One that is not may wait briefly for the next.
        self.send = send

    @property
    def closed(self) -> bool:
        return False

    def refuse(self, refusal: Refused, id: int | None) -> None:
        self.send(self.codec.encode(refusal.reply(id)), True)

    def subscribed(self, room: "RoomHandle", subscription: Subscription) -> None:
        """The client has joined. It must call `room.disconnect` when it closes."""

    def unsubscribed(self, code: str, subscription: Subscription, reason: str | None) -> None:
        """The client is out of the room. `reason` is None if it knows that already."""

    def room_moved(self, code: str, subscription: Subscription) -> None:
        """Another node owns the room now."""
