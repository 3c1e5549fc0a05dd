"""The exceptions that the client raises, besides the server's `Refused`."""


class Disconnected(ConnectionError):
    """The server can't be reached, or has said not to come back. `code` is that of its `bye`."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class UnfairShuffle(Exception):
    """A deal was not the one that the server had committed to."""
