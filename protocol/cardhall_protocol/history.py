"""A round's record, as the HTTP API serves it and `cardhall verify` reads it."""

from typing import Any

from msgspec import Struct

from cardhall_protocol.events import Cards, RoundOver
from cardhall_protocol.messages import Events


class Round(Struct, kw_only=True):
    """The record of one round: its players, its result, and what is needed to check its shuffle.

    `seat` and `hand`, as dealt, are the caller's. `cards` is the whole pool, once revealed, and
    `shuffles` the outcome of each later shuffle. `deck` is only for a game with cards of its own.
    """

    room: str
    round: int
    pool: str
    started_ms: int
    ended_ms: int | None
    players: tuple[str, ...]
    names: tuple[str, ...]
    result: RoundOver | None
    commitment: str
    entropy: tuple[str, ...]
    stacked: bool
    counts: tuple[int, ...]
    seat: int | None
    hand: Cards | None
    cards: Cards | None
    secret: str | None
    match: int = 1
    match_round: int = 0
    deck: Cards | None = None
    shuffles: tuple[Cards, ...] = ()


class Replay(Round, kw_only=True):
    """A round with its steps. `complete` is false if some of their events are missing.

    With `script`, they are the events that all scripts share.
    """

    game: str
    script: bool = False
    options: dict[str, Any]
    complete: bool
    steps: list[Events]
    next: int | None
