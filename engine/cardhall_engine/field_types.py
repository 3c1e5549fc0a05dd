"""What the declared types of a game's moves and options allow."""

from functools import cache
from typing import Any

from msgspec import Struct, inspect, json

_FEW = 32


@cache
def type_of(kind: type[Struct]) -> inspect.StructType:
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return described


def fields_of(kind: type[Struct]) -> tuple[inspect.Field, ...]:
    return type_of(kind).fields


def is_card(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.Metadata) and "card" in (kind.extra or ())


def parts_of(kind: inspect.Type) -> list[inspect.Type]:
    """The type and all the types within it, each once, since a struct may hold its own kind."""
    parts = [kind]
    for part in parts:
        parts += [inner for inner in _within(part) if not any(inner is seen for seen in parts)]
    return parts


def _within(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    match kind:
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return (inner,)
        case inspect.UnionType(types=inners) | inspect.TupleType(item_types=inners):
            return inners
        case inspect.DictType():
            return kind.key_type, kind.value_type
    return tuple(field.type for field in getattr(kind, "fields", ()))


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


def words_in(kind: inspect.Type) -> list[str]:
    return [choice for choice in choices_in(kind) if isinstance(choice, str)]


def describe(kind: inspect.Type) -> str:
    """What a value of the type is, for a refusal; "" if that can't be said in a few words."""
    match kind:
        case inspect.Metadata():
            return describe(kind.type)
        case inspect.UnionType():
            some = [describe(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
            return ", or ".join(some) if all(some) else ""
        case inspect.IntType(multiple_of=int(step)):
            return f"a multiple of {step}{_bounds(kind)}"
        case _ if choices := choices_in(kind):
            return f"one of: {', '.join(json.encode(choice).decode() for choice in choices)}"
        case inspect.IntType():
            return f"a whole number{_bounds(kind)}"
        case inspect.FloatType(multiple_of=None):
            return f"a number{_bounds(kind)}"
        case inspect.StrType(min_length=None, max_length=None, pattern=None):
            return "text"
        case inspect.CollectionType(min_length=None, max_length=None):
            return (item := describe(kind.item_type)) and f"a list, of which each is {item}"
    return ""


def _bounds(kind: inspect.IntType | inspect.FloatType) -> str:
    if kind.ge is not None and kind.le is not None:
        return f" from {kind.ge} to {kind.le}"
    limits = {"at least": kind.ge, "above": kind.gt, "at most": kind.le, "below": kind.lt}
    return "".join(f", {words} {limit}" for words, limit in limits.items() if limit is not None)
