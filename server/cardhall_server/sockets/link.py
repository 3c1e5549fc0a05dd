"""What a connection and its transport need of each other."""

from typing import NamedTuple, Protocol

from cardhall_protocol.codec import MAX_FRAME_BYTES
from cardhall_protocol.messages import Bye


class Parting(NamedTuple):
    """A reason for which the server closes a socket."""

    close_code: int
    bye: Bye


def _parting(close_code: int, code: str, message: str, retry: bool) -> Parting:
    return Parting(close_code, Bye(code=code, message=message, retry=retry))


REPLACED = _parting(1000, "replaced", "A newer socket of yours has taken the seat.", False)
NO_HELLO = _parting(1008, "hello_first", "No `hello` came in time. Send it first.", False)
BAD_FRAME = _parting(1002, "bad_frame", "That was not a valid WebSocket frame.", False)
TOO_LARGE = _parting(1009, "too_large", f"A frame has at most {MAX_FRAME_BYTES} bytes.", False)
FLOOD = _parting(1008, "rate_limited", "Too many messages. Heed `retry_after_ms`.", False)
TOO_SLOW = _parting(1008, "too_slow", "You read too slowly. Reconnect, and resume.", True)
SILENT = _parting(1011, "silent", "WebSocket pings went unanswered. Reconnect, and resume.", True)
MOVED = _parting(1012, "moved", "Another server has taken your room. Reconnect, and resume.", True)
RESTART = _parting(1012, "restart", "The server is stopping. Reconnect, and resume.", True)


class Peer(Protocol):
    def receive(self, frame: bytes, binary: bool) -> None: ...

    def part(self, parting: Parting) -> None: ...


class Link(Protocol):
    async def carry(self, peer: Peer, queue_bytes: int) -> None:
        """Hand frames to `peer` until the socket closes. Part if `queue_bytes` wait to go out."""

    def write(self, frame: bytes, binary: bool) -> None:
        """Never waits."""

    def close(self, code: int) -> None:
        """Close once all that was written has gone out, or has had its time to."""


CLOSE_PATIENCE_SECONDS = 5
