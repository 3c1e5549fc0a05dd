"""From what a client sent to a game's own types."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import convert

from cardhall_engine.cards import deck_of, read_card
from cardhall_engine.game import Deal, Game
from cardhall_engine.options import Options
from cardhall_engine.refusal import IllegalMove
from cardhall_engine.words import Move


def read_move(game: Game, fields: Mapping[str, Any]) -> Move:
    """Raises `IllegalMove`, or `ValueError` for a field of the wrong shape."""
    kinds = _moves_of(game)
    kind = kinds.get(_tidy(fields["t"])) if isinstance(fields.get("t"), str) else None
    if kind is None:
        raise IllegalMove("wrong_move", f"A move's `t` is one of: {', '.join(kinds)}.")
    return convert({**fields, "t": kind.__struct_config__.tag}, kind, strict=False)


def read_options(game: Game, fields: Mapping[str, Any]) -> Options:
    """Raises `ValueError`."""
    given = {_tidy(name): _tidy(value) for name, value in fields.items() if value is not None}
    known = game.options.__struct_fields__
    for name in given.keys() - set(known):
        raise ValueError(f"{game.name} has no option {name[:40]!r}. It has: {', '.join(known)}")
    return convert(given, game.options, strict=False)


def read_deal(options: Options, fields: Mapping[str, Any]) -> Deal:
    """A stacked deal. Raises `IllegalMove` for text that is no card, else `ValueError`."""
    typed = convert(fields, Deal, strict=False)
    hands = tuple(tuple(map(read_card, hand)) for hand in typed.hands)
    kitty = tuple(map(read_card, typed.kitty))
    if len(hands) != options.seats or not all(hands):
        raise ValueError(f"Deal {options.seats} hands, one for each seat, and none of them empty")
    if surplus := Counter(sum(hands, kitty)) - Counter(deck_of(options.deck_size)):
        raise ValueError(f"The deal has more of {' '.join(surplus)} than this game's deck")
    if typed.first is not None and typed.first not in range(options.seats):
        raise ValueError(f"`first` is a seat, from 0 to {options.seats - 1}")
    return Deal(hands, kitty, typed.first)


def _tidy(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


@cache
def _moves_of(game: Game) -> dict[str, type[Move]]:
    return {str(kind.__struct_config__.tag): kind for kind in game.moves}
