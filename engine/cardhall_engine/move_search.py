"""Finds a legal move in any game by trying random ones, for the fallback bot and `check`.

The moves to try are built from the field types of the game's move classes.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from msgspec import ValidationError
from msgspec.structs import astuple

from cardhall_engine.cards import RANKS, Cards, by_rank
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Game, Table
from cardhall_engine.messages import Move, Prompt, Seat
from cardhall_engine.parsing import choices_in, default_of, fields_of, moves_of, read_move

_MOST_TRIES = 60
# For a field whose type says too little.
_COMMON_VALUES = (*RANKS, *"SHDC", *range(9), 10, 20, 50, 100)


def legal_move(game: Game, table: Table[Any], seat: Seat, prompt: Prompt, random: Random) -> Move:
    """Find a legal move: one that plays cards if possible, else any other, else the default."""
    kinds = random.sample(prompt.moves, len(prompt.moves))
    kinds.sort(key=lambda t: _choices_of(game, t).keys().isdisjoint({"card", "cards"}))
    moves = (find_move(game, table, seat, prompt, t, table.hands[seat], random) for t in kinds)
    return next(filter(None, moves), None) or default_of(game, prompt)


def find_move(
    game: Game, table: Table[Any], seat: Seat, prompt: Prompt, t: str, hand: Cards, random: Random
) -> Move | None:
    """Search for a legal move of kind `t` that uses cards of `hand`. None if none is found."""
    visible_numbers = [
        n for part in (table.view, prompt) for n in astuple(part) if type(n) is int and n < 10**9
    ]
    likely = [*_COMMON_VALUES, *(n + more for n in visible_numbers for more in (0, 1, n))]
    choices = {name: values or likely for name, values in _choices_of(game, t).items()}
    for fields in _candidate_fields(choices, hand, random):
        with suppress(IllegalMove, ValidationError):
            move = read_move(game, {"t": t, **fields})
            table.decide(seat, move)
            return move
    return None


def _candidate_fields(
    choices: Mapping[str, Sequence[Any]], hand: Cards, random: Random
) -> Iterator[dict[str, Any]]:
    cards, ranks = random.sample(hand, len(hand)), by_rank(hand)
    for number in range(_MOST_TRIES if choices else 1):
        fields = {name: random.choice(values) for name, values in choices.items()}
        if cards:
            card = cards[number % len(cards)]
            alike = ranks[card[0]]
            several = random.sample(cards, random.randint(1, min(len(cards), 5)))
            fields["card"] = card
            fields["cards"] = random.choice([[card], alike[: random.randint(2, 4)], several])
        yield {name: fields[name] for name in choices}


@cache
def _choices_of(game: Game, t: str) -> dict[str, tuple[Any, ...]]:
    """The values to try for each field of a move; empty if it may be almost anything."""
    return {
        field.encode_name: choices_in(field.type)
        or (() if field.required else (*_COMMON_VALUES, *[field.default] * 20))
        for field in fields_of(moves_of(game)[t])
    }
