"""Each field's C# type, and the expressions that take it from a `Value` and make one of it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from cardhall_server.cli.schema.export import Json, name_in

# JSON Schema has one kind of integer. These may outgrow 32 bits.
_LONG = re.compile(r".*_ms|epoch|seq|since|prompt|scores?|totals")


@dataclass(frozen=True)
class Type:
    """A C# type, and the expressions that read and write a value of it."""

    name: str
    read: Callable[[str], str]
    write: Callable[[str], str] = str
    initial: str = ""


_VALUE = Type("Value", str)


def type_of(field: str, schema: Json, definitions: Json, depth: int = 0) -> Type:
    if "$ref" in schema:
        name = name_in(schema)
        if "properties" in definitions[name]:
            return _record(name, lambda value: f"Read(new {name}(), {value}, game)")
        schema = definitions[name]
    if "anyOf" in schema:
        others = [each for each in schema["anyOf"] if each.get("type") != "null"]
        # Where input may be a string or a number, a string will always do.
        if [each.get("type") for each in others] == ["string", "integer"]:
            del others[1]
        only = type_of(field, others[0], definitions, depth) if len(others) == 1 else _VALUE
        return nullable(only) if {"type": "null"} in schema["anyOf"] else only
    match schema:
        case {"prefixItems": [first, *others]} if all(other == first for other in others):
            return list_of(type_of(field, first, definitions, depth + 1), depth)
        case {"type": "array"}:
            return list_of(type_of(field, schema.get("items") or {}, definitions, depth + 1), depth)
        case {"enum": [str() as tag]}:
            return _plain("string", json.dumps(tag))
        case {"type": "string"} | {"enum": [str(), *_]}:
            return _plain("string", '""')
        case {"type": "integer"} | {"enum": [int(), *_]}:
            return _plain("long" if _LONG.fullmatch(field) else "int")
        case {"type": "number"}:
            return _plain("double")
        case {"type": "boolean"}:
            return _plain("bool")
        case {"type": "object"}:
            return _plain("Fields", "new Fields()")
    return _VALUE


def of_the_game(family: str) -> Type:
    """A `View` or the like, whose exact type is the game's to say."""
    return _record(family, lambda value: f"Catalog.Read{family}({value}, game)")


def map_of(record: str) -> Type:
    return Type(
        f"IReadOnlyDictionary<string, {record}>",
        lambda value: f"ReadMap({value}, item => Read(new {record}(), item, game))",
        lambda held: f"WrittenMap({held})",
        f"new Dictionary<string, {record}>()",
    )


def nullable(kind: Type) -> Type:
    if kind is _VALUE or kind.name.endswith("?"):
        return kind
    return replace(
        kind,
        name=f"{kind.name}?",
        read=lambda value: f"{value}.IsNull ? null : {kind.read(value)}",
        initial="",
    )


def defaulted(kind: Type, default: object) -> Type:
    """For a field that the server leaves out when it has its default."""
    if kind is _VALUE or kind.name.endswith("?"):
        return kind
    fallback = json.dumps(default) if isinstance(default, str | int | float) else kind.initial
    return replace(kind, read=lambda value: f"{value}.IsNull ? {fallback} : {kind.read(value)}")


def _plain(name: str, initial: str = "") -> Type:
    return Type(name, lambda value: f"{value}.As{name.capitalize()}()", initial=initial)


def _record(name: str, read: Callable[[str], str]) -> Type:
    return Type(name, read, lambda held: f"Written({held})", f"new {name}()")


def list_of(item: Type, depth: int = 0) -> Type:
    each = f"item{depth or ''}"
    return Type(
        f"IReadOnlyList<{item.name}>",
        lambda value: f"{value}.AsList<{item.name}>({each} => {item.read(each)})",
        lambda held: f"Cardhall.Value.List({held}, {each} => {item.write(each)})",
        f"Array.Empty<{item.name}>()",
    )
