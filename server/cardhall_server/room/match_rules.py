"""The options that the first release did not have, all of which are about matches."""

from functools import cache
from typing import Any

from msgspec import Struct, to_builtins

from cardhall_engine.game import Game
from cardhall_engine.options import Options


class MatchRules(Struct, frozen=True, omit_defaults=True):
    """A room's own copy of them."""

    match_rounds: int = 0
    matches: int = 0
    next_round_seconds: float = 0
    pause_seconds: float = 1
    min_seats: int = 0
    start_seconds: float = 10


_NAMES = frozenset(MatchRules.__struct_fields__)


def match_rules(game: Game, options: Options) -> MatchRules:
    """Raises `ValueError` if the game can't start with `min_seats`."""
    rules = MatchRules(**{name: getattr(options, name) for name in _NAMES})
    fewest = min(game.min_seats or options.seats, options.seats)
    if rules.min_seats and not fewest <= rules.min_seats <= options.seats:
        if fewest == options.seats:
            raise ValueError(f"{game.name} deals to a full table, so `min_seats` is {fewest}")
        raise ValueError(f"With {options.seats} seats, `min_seats` is {fewest} to {options.seats}")
    return rules


def options_to_store(game: Game, options: Options) -> dict[str, Any]:
    """Without the new ones that were not used: a node of the first release would refuse them."""
    stored: dict[str, Any] = to_builtins(options)
    for name, default in _new_defaults(game).items():
        if getattr(options, name) == default:
            stored.pop(name, None)
    return stored


@cache
def _new_defaults(game: Game) -> dict[str, Any]:
    return {name: getattr(game.options(), name) for name in _NAMES}
