"""The moves that many scripts share, and the form in which a script's moves travel.

A script's move holds cards and piles. Its twin on the wire holds their names.
"""

from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Union, get_args, get_origin

from msgspec import Struct, defstruct, field, structs

from cardhall_engine import cards as named
from cardhall_engine.messages import MidTurnMove, Move, tag_of
from cardhall_engine.script.cards import Card
from cardhall_engine.script.piles import Pile
from cardhall_engine.validation import BadGame


class Play(Move):
    """The move of playing one card."""

    card: Card


class Discard(Move):
    """The move of discarding one card."""

    card: Card


@cache
def wire_class(kind: type[Move]) -> Any:
    """The class that clients know a move by: the same, with text for each card and pile."""
    fields = structs.fields(kind)
    for each in fields:
        if _has_struct_or_pile(_as_named(each.type)):  # it would be sent whole, with hidden faces
            raise BadGame(
                f"`{kind.__name__}.{each.name}` may be a card, a pile, a number or a text, "
                "or a tuple of them, such as `tuple[Card, ...]`."
            )
    if all(_as_named(each.type) == each.type for each in fields):
        return kind
    return defstruct(
        kind.__name__,
        [
            (each.name, _as_named(each.type), field() if each.required else each.default)
            for each in fields
        ],
        bases=(MidTurnMove if issubclass(kind, MidTurnMove) else Move,),
        namespace={"__doc__": kind.__doc__},
        module=kind.__module__,
        tag=tag_of(kind),
        kw_only=True,
    )


def things_in(kind: type[Move]) -> dict[str, str]:
    """The fields of a script's move that are picked on the table, each as "card" or "pile"."""
    things = {each.encode_name: _thing_in(each.type) for each in structs.fields(kind)}
    return {name: thing for name, thing in things.items() if thing}


def names_a_card(move: Move) -> bool:
    """Whether a script's move is one like `Play(card)`, and not one like `Pass()`."""
    return _has_a_card_field(move.__class__)


@cache
def _has_a_card_field(kind: type[Move]) -> bool:
    return "card" in things_in(kind).values()


def _thing_in(hint: Any) -> str:
    origin = get_origin(hint) or hint
    if origin is Pile:
        return "pile"
    if isinstance(origin, type) and issubclass(origin, Card):
        return "card"
    return next(filter(None, map(_thing_in, get_args(hint))), "")


def _has_struct_or_pile(hint: Any) -> bool:
    origin = get_origin(hint) or hint
    is_one = isinstance(origin, type) and issubclass(origin, Struct | Pile)
    return is_one or any(map(_has_struct_or_pile, get_args(hint)))


def _as_named(hint: Any) -> Any:
    origin = get_origin(hint) or hint
    if origin is Pile:
        return str
    if isinstance(origin, type) and issubclass(origin, Card):
        return named.Card
    if origin in (Union, UnionType):
        return reduce(or_, map(_as_named, get_args(hint)))
    if origin in (tuple, list) and get_args(hint):
        return origin[tuple(map(_as_named, get_args(hint)))]
    return hint
