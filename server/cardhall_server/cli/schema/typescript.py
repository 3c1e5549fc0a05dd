"""The schema as TypeScript declarations."""

import json
from collections.abc import Iterable, Iterator

from cardhall_server.cli.schema.export import Json, name_in

TAKEN_NAMES = {"Command", "ErrorCode", "Games", "Message", "Record", "RoomEvent"}
_PLAIN = {
    "integer": "number",
    "number": "number",
    "string": "string",
    "boolean": "boolean",
    "null": "null",
}


def typescript(schema: Json) -> str:
    return "\n".join(_lines(schema))


def _lines(schema: Json) -> Iterator[str]:
    yield "// Made by `cardhall schema --language typescript`. Change the Python types, not this."
    yield f"\nexport type ErrorCode ={_union(map(json.dumps, schema['error_codes']))};"
    for name, part in {"Command": "commands", "Message": "messages", "RoomEvent": "events"}.items():
        yield f"\nexport type {name} ={_union(map(name_in, schema[part]))};"
    yield "\nexport interface Games {"
    for name, game in schema["games"].items():
        yield f"  {json.dumps(name)}: {{"
        for part, kinds in game.items():
            yield f"    {part}: {_type({'anyOf': kinds} if isinstance(kinds, list) else kinds)};"
        yield "  };"
    yield "}"
    for name, kind in schema["$defs"].items():
        yield ""
        yield from _comment(kind, "")
        if "properties" not in kind:
            yield f"export type {name} = {_type(kind)};"
            continue
        yield f"export interface {name} {{"
        for field, described in kind["properties"].items():
            yield from _comment(described, "  ")
            key = field if field.isidentifier() else json.dumps(field)
            yield f"  {key}{'' if field in kind.get('required', ()) else '?'}: {_type(described)};"
        yield "}"


def _union(members: Iterable[str]) -> str:
    return "".join(f"\n  | {member}" for member in members)


def _comment(schema: Json, indent: str) -> Iterator[str]:
    if description := schema.get("description"):
        yield f"{indent}/** {' '.join(description.replace('*/', '* /').split())} */"


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return name_in(schema)
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"])) or "never"
    if "prefixItems" in schema:
        return f"readonly [{', '.join(map(_type, schema['prefixItems']))}]"
    if schema.get("type") == "array":
        item = _type(schema.get("items") or {})
        return f"readonly ({item})[]" if " " in item else f"readonly {item}[]"
    if schema.get("type") == "object":
        return f"Record<string, {_type(schema.get('additionalProperties') or {})}>"
    return _PLAIN.get(schema.get("type", ""), "unknown")
