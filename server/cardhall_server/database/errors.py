"""How a failure of either database is told."""

from cardhall_server.store.base import StoreError


class DatabaseAway(StoreError):
    """The database did not answer, or refused. A write may or may not have been made.

    A cause is `passing` if it may go with nothing mended.
    """

    def __init__(self, cause: str, passing: bool = True) -> None:
        super().__init__(cause)
        self.passing = passing


def cause_of(error: BaseException) -> str:
    """The driver's first line. Later ones, and SQLAlchemy's, may quote what was stored."""
    error = getattr(error, "orig", None) or error
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    return str(error).partition("\n")[0] or type(error).__name__
