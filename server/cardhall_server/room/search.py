"""A search that a room asks for, on behalf of one of its bots."""

from typing import Any

from msgspec import Struct

from cardhall_engine.game import Game
from cardhall_engine.messages import Prompt, Seat


class SearchJob(Struct, array_like=True):
    """What a search starts from. `table` is encoded as in a checkpoint."""

    level: str
    table: bytes
    seat: Seat
    is_offer: bool
    seed: int


class SearchOutcome(Struct, array_like=True):
    """If it is `found`, `move` is as a client would send it, or None to let an offer go."""

    found: bool = False
    move: dict[str, Any] | None = None
    ended_worker: bool = False


class Search(Struct):
    """Whoever runs the room sets `outcome`. With none by `until_ms`, the bot makes any legal move.

    It is not stored: a room that is loaded asks again.
    """

    room: str
    game: Game
    prompt: Prompt
    job: SearchJob
    until_ms: int
    outcome: SearchOutcome | None = None
