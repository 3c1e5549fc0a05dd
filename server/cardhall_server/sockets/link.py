"""What a connection and its transport need of each other."""

from typing import NamedTuple, Protocol

from cardhall_protocol.messages import Bye


class Parting(NamedTuple):
    """A reason for which the server closes a socket."""

    close_code: int
    bye: Bye


def _final(close_code: int, code: str, message: str) -> Parting:
    return Parting(close_code, Bye(code=code, message=message, retry=False))


def _for_now(close_code: int, code: str, message: str, wait_ms: int | None = None) -> Parting:
    return Parting(close_code, Bye(code=code, message=message, retry=True, retry_after_ms=wait_ms))


REPLACED = _final(1000, "replaced", "A newer socket of yours has taken the seat.")
NO_HELLO = _final(1008, "hello_first", "No `hello` came in time. Send it first.")
BAD_FRAME = _final(1002, "bad_frame", "That was not a valid WebSocket frame.")
TOO_LARGE = _final(1009, "too_large", "That message was larger than this server takes.")
FLOOD = _final(1008, "rate_limited", "Too many messages. Heed `retry_after_ms`.")
TOO_SLOW = _for_now(1008, "too_slow", "You read too slowly. Reconnect, and resume.")
SILENT = _for_now(1011, "silent", "WebSocket pings went unanswered. Reconnect, and resume.")
RESTART = _for_now(1012, "restart", "This server is stopping. Reconnect, and resume.")
NODE_FULL = _for_now(1013, "server_full", "This server has as many sockets as it may.", 2000)
ADDRESS_FULL = _for_now(1013, "too_many_sockets", "Your address has too many sockets open.", 2000)


class Peer(Protocol):
    def receive(self, frame: bytes, binary: bool) -> None: ...

    def count_frame(self) -> bool:
        """Count a frame against the rate limit, and say whether it is within it."""

    def part(self, parting: Parting) -> None: ...

    def ended(self) -> None:
        """The socket has closed. The transport says so once."""


class Link(Protocol):
    def speak(self, binary: bool) -> None:
        """Which kind of frame to write from now on. At first it is text."""

    def write(self, frame: bytes, urgent: bool = True) -> None:
        """Never waits. A frame that is not urgent may be held back for a moment, but in order."""

    def close(self, code: int) -> None:
        """Close once all that was written has gone out, or has had its time to. Write no more."""


CLOSE_PATIENCE_SECONDS = 5
