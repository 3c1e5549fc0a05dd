"""Parses the moves, options and deals that clients send into a game's own types."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Struct, ValidationError, convert, inspect, json, to_builtins

from cardhall_engine.cards import card_reader, read_card
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Deal, Game
from cardhall_engine.messages import Move, Prompt, tag_of
from cardhall_engine.options import Options

_FEW = 32


def read_move(game: Game, fields: Mapping[str, Any]) -> Move:
    """Parse a client's fields into one of the game's moves.

    Raises `IllegalMove`, or `ValueError` for a field of the wrong shape.
    """
    t = fields.get("t")
    if type(t) is str and (move := _moves_without_fields(game).get(t)):
        return move
    kinds = moves_of(game)
    kind = kinds.get(t) or kinds.get(_tidy(t)) if isinstance(t, str) else None
    if kind is None:
        raise IllegalMove("wrong_move", f"A move's `t` is one of: {', '.join(kinds)}.")
    if not kind.__struct_fields__:
        return kind()
    given = {**fields, "t": tag_of(kind)}
    for name, spellings in _spellings_of(kind):
        if name in given:
            given[name] = _as_declared(given[name], spellings)
    return convert(given, kind, strict=False)


def default_of(game: Game, prompt: Prompt) -> Move:
    """The prompt's default move, parsed as if a client had sent it back.

    A prompt that was stored may have lost its move's class.
    """
    return read_move(game, to_builtins(prompt.default))


def read_options(game: Game, fields: Mapping[str, Any]) -> Options:
    """Parse a client's fields into the game's options. Raises `ValueError`."""
    known = game.options.__struct_encode_fields__
    names = _spellings(known)
    given = {
        _as_declared(name, names): value.strip() if isinstance(value, str) else value
        for name, value in fields.items()
        if value is not None
    }
    for name in given.keys() - set(known):
        raise ValueError(f"{game.name} has no option {name[:40]!r}. It has: {', '.join(known)}")
    words = dict(_spellings_of(game.options))
    for name, value in given.items():
        spellings = words.get(name, {})
        is_plain_text = isinstance(value, str) and value not in spellings
        given[name] = _as_declared(_tidy(value) if is_plain_text else value, spellings)
    try:
        return convert(given, game.options, strict=False)
    except ValidationError as error:
        for field in fields_of(game.options):
            if f"`$.{field.encode_name}`" in str(error) and (choices := choices_in(field.type)):
                allowed = ", ".join(json.encode(choice).decode() for choice in choices)
                raise ValueError(f"`{field.encode_name}` is one of: {allowed}") from None
        raise


def read_deal(game: Game, options: Options, fields: Mapping[str, Any]) -> Deal:
    """Parse a stacked deal, whose hands the client has chosen.

    Raises `IllegalMove` for text that is not a card, and `ValueError` for any other mistake.
    """
    typed = convert(fields, Deal, strict=False)
    read = card_reader(game.deck) if game.deck else read_card
    hands = tuple(tuple(map(read, hand)) for hand in typed.hands)
    kitty = tuple(map(read, typed.kitty))
    fewest = game.min_seats or options.seats
    if len(hands) != options.seats or sum(map(bool, hands)) < fewest:
        filled = f"at least {fewest} with cards" if game.min_seats else "none of them empty"
        raise ValueError(f"Deal {options.seats} hands, one for each seat, and {filled}")
    if surplus := Counter(sum(hands, kitty)) - Counter(game.deck_for(options)):
        raise ValueError(f"The deal has more of {' '.join(surplus)} than this game's deck")
    if typed.first is not None and typed.first not in range(options.seats):
        raise ValueError(f"`first` is a seat, from 0 to {options.seats - 1}")
    return Deal(hands, kitty, typed.first)


def _tidy(text: str) -> str:
    return text.strip().lower()


def _spellings(words: Sequence[str]) -> dict[str, str]:
    """Each word under its tidy spelling, and under its own, as two may differ only in case."""
    return {_tidy(word): word for word in words} | {word: word for word in words}


def _as_declared(value: Any, spellings: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        return spellings.get(value) or spellings.get(_tidy(value), value)
    if isinstance(value, list):
        return [_as_declared(item, spellings) for item in value]
    return value


@cache
def moves_of(game: Game) -> dict[str, type[Move]]:
    return {tag_of(kind): kind for kind in game.moves}


@cache
def _moves_without_fields(game: Game) -> dict[str, Move]:
    """One instance of each serves every table."""
    return {t: kind() for t, kind in moves_of(game).items() if not kind.__struct_fields__}


@cache
def _spellings_of(kind: type[Struct]) -> tuple[tuple[str, dict[str, str]], ...]:
    """The fields that take a few declared words, which may come in any letter case."""
    return tuple(
        (field.encode_name, _spellings(words))
        for field in fields_of(kind)
        if (words := _words_in(field.type))
    )


def _words_in(kind: inspect.Type) -> tuple[str, ...]:
    match kind:
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return _words_in(inner)
        case inspect.UnionType():
            return sum(map(_words_in, kind.types), ())
    return tuple(choice for choice in choices_in(kind) if isinstance(choice, str))


def fields_of(kind: type[Struct]) -> tuple[inspect.Field, ...]:
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return described.fields


def choices_in(kind: inspect.Type) -> tuple[Any, ...]:
    """All the values of a type that has only a few; empty for any other type."""
    match kind:
        case inspect.Metadata():
            return choices_in(kind.type)
        case inspect.UnionType():
            return sum(map(choices_in, kind.types), ())
        case inspect.LiteralType():
            return tuple(kind.values)
        case inspect.EnumType():
            return tuple(member.value for member in kind.cls)
        case inspect.BoolType():
            return False, True
        case inspect.IntType(ge=int(least), le=int(most)) if most - least < _FEW:
            return tuple(range(least, most + 1))
    return ()
