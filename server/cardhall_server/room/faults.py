"""What a game's code may raise, and how that is kept from ending a task or the process."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

FAILED = "failed"  # the reason for which such a room closes
# After most errors in judging a move or in a bot, the round goes on. After these it doesn't.
RUNAWAY = MemoryError, RecursionError


class GameAborted(Exception):
    """A game's code was cut off, or raised what is no `Exception`, as `sys.exit` does."""


class StepTooLarge(Exception):
    """A step is over `MOST_STEP_BYTES`."""


class CheckpointTooLarge(Exception):
    """A checkpoint is over `MOST_CHECKPOINT_BYTES`."""


def contained(function: Callable[P, T]) -> Callable[P, T]:
    """For what runs a game's code outside any room. Its callers need handle only an `Exception`."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except Exception:
            raise
        except BaseException as error:
            raise GameAborted().with_traceback(error.__traceback__) from None

    return call
