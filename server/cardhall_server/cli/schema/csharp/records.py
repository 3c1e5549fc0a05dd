"""Which records there are, what each extends, and which fields are its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from cardhall_server.cli.schema.csharp.types import Type, nullable, of_the_game, type_of
from cardhall_server.cli.schema.export import Json, name_in, pascal, tag_of

_RENAMED = {"SnapshotMessage": "RoomState"}
# A C# member can't have the name of its type.
_RENAMED_FIELDS = {("Prompt", "prompt"): "Number"}
_OF_THE_GAME = {
    ("SnapshotMessage", "options"): of_the_game("Options"),
    ("SnapshotMessage", "view"): nullable(of_the_game("View")),
    ("SnapshotMessage", "prompt"): nullable(of_the_game("Prompt")),
    ("ViewChanged", "view"): of_the_game("View"),
    ("Prompt", "default"): of_the_game("Move"),
}


@dataclass(frozen=True)
class Field:
    """One field of a C# class, under its `key` on the wire."""

    key: str
    name: str
    type: Type
    optional: bool
    description: str


@dataclass(frozen=True)
class Record:
    """A C# class that is made from one of the schema's structs."""

    name: str
    base: str
    tag: str | None
    fields: list[Field]
    description: str
    public: bool
    made_by_users: bool


def name_of(reference: Json) -> str:
    return _RENAMED.get(name_in(reference), name_in(reference))


def records(schema: Json) -> Iterator[Record]:
    families = _families(schema)
    definitions = schema["$defs"] | {
        "Prompt": _shared(schema, schema["game"]["prompts"], "A question for this seat."),
        "Options": _shared(
            schema,
            [game["options"] for game in schema["games"].values()],
            "What every table may set. One that is left null has the server's default.",
        ),
    }
    for name in _reachable(list(families), definitions):
        kind, family = definitions[name], families.get(name, "Shape")
        base = name_in(kind["x-extends"]) if "x-extends" in kind else family
        of_options = "Options" in (name, family)
        # A command's `id` and a message's are the connection's business.
        inherited = {"t", "id"} if family in ("Command", "Message") else {"t"}
        inherited.update(definitions.get(base, {}).get("properties", ()))
        fields = [
            _field(name, key, definitions, optional=of_options or key not in kind["required"])
            for key in kind["properties"]
            if key not in inherited
        ]
        yield Record(
            name=_RENAMED.get(name, name),
            base="Shape" if base == "Message" else base,
            tag=None if family == "Message" else tag_of(kind),
            fields=fields,
            description=kind.get("description", ""),
            public=family not in ("Command", "Message") or name in _RENAMED,
            made_by_users=of_options or family == "Move",
        )


def _families(schema: Json) -> dict[str, str]:
    parts = [
        (schema["commands"], "Command"),
        (schema["messages"], "Message"),
        (schema["events"], "RoomEvent"),
        ([schema["game"]["view"]], "Shape"),
        (schema["game"]["prompts"], "Prompt"),
    ]
    for game in schema["games"].values():
        parts += [([game["options"]], "Options"), ([game["view"]], "View")]
        parts += [(game["moves"], "Move"), (game["events"], "RoomEvent")]
        parts += [(game["prompts"], "Prompt")]
    families = {"Options": "Shape", "Prompt": "RoomEvent"}
    for references, family in parts:
        for reference in references:
            families.setdefault(name_in(reference), family)
    return families


def _shared(schema: Json, references: list[Json], description: str) -> Json:
    """A base with the fields that all these types have."""
    first, *others = (schema["$defs"][name_in(each)]["properties"] for each in references)
    shared = {key: first[key] for key in first if key != "t" and all(key in o for o in others)}
    return {"description": description, "properties": shared, "required": list(shared)}


def _reachable(names: list[str], definitions: Json) -> list[str]:
    for name in names:
        named = dict.fromkeys(re.findall(r'"#/\$defs/([^"]+)"', json.dumps(definitions[name])))
        names += [n for n in named if n not in names and "properties" in definitions[n]]
    return names


def _field(owner: str, key: str, definitions: Json, optional: bool) -> Field:
    schema = definitions[owner]["properties"][key]
    kind = _OF_THE_GAME.get((owner, key)) or type_of(key, schema, definitions)
    return Field(
        key=key,
        name=_RENAMED_FIELDS.get((owner, key), pascal(key)),
        type=nullable(kind) if optional else kind,
        optional=optional,
        description=schema.get("description", ""),
    )
