"""The exception that a game raises to refuse a move."""


class IllegalMove(Exception):
    """A move that the rules refuse. `reason` is for programs; the message says what is right."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        """For pickle, so that it can be raised in a pool of processes."""
        return type(self), (self.reason, str(self))
