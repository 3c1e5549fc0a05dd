"""What a room stores about its game, so that its steps can be read without the game's code.

From a manifest come stand-ins for the game's events and prompts: classes with the same tags, fields
and `SeenBy` marks. So a stored step passes the same filter as a live one, in `views.py`.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Annotated, Any

from msgspec import NODEFAULT, UNSET, Struct, defstruct, field, msgpack, structs, to_builtins

from cardhall_engine.game import Game
from cardhall_engine.messages import Event, Prompt, SeenBy, tag_of
from cardhall_engine.visibility import marks_of


class SecretField(Struct, omit_defaults=True):
    """A field that is marked `SeenBy`, under its name on the wire."""

    name: str
    seat_field: str = ""
    default_seats: Any = None  # as an event leaves a field out that has its default
    blank: Any = UNSET  # what the other seats get, if it is not left out for them


class Manifest(Struct, dict=True):
    """A game's prompts and events by their tags."""

    prompts: tuple[str, ...]
    events: dict[str, tuple[SecretField, ...]]
    fields: dict[str, tuple[str, ...]]  # of each prompt and event
    default_options: dict[str, Any] = {}  # those that the checkpoint leaves out
    is_script: bool = False

    @cached_property
    def stand_ins(self) -> Mapping[str, type[Event]]:
        return _stand_ins(msgpack.encode(self))


@cache
def manifest_of(game: Game) -> Manifest:
    kinds = *game.events, *game.prompts
    return Manifest(
        prompts=tuple(tag_of(kind) for kind in kinds if issubclass(kind, Prompt)),
        events={tag_of(kind): _secrets_of(kind) for kind in kinds if not issubclass(kind, Prompt)},
        fields={tag_of(kind): kind.__struct_encode_fields__ for kind in kinds},
        is_script=game.is_script,
    )


def _secrets_of(kind: type[Event]) -> tuple[SecretField, ...]:
    fields, secrets = {each.name: each for each in structs.fields(kind)}, []
    for marked, mark in marks_of(kind):
        if isinstance(mark, SeenBy):
            secret = SecretField(marked.encode_name)
            if seats := fields.get(mark.seat_field):
                secret.seat_field = seats.encode_name
                secret.default_seats = None if seats.default is NODEFAULT else seats.default
            if not kind.__struct_config__.omit_defaults:
                secret.blank = to_builtins(marked.default)
            secrets.append(secret)
    return tuple(secrets)


@cache
def _stand_ins(encoded: bytes) -> dict[str, type[Event]]:
    """Every room of a game has a copy of its manifest, and they all share these classes."""
    manifest = msgpack.decode(encoded, type=Manifest)
    return {tag: _stand_in(manifest, tag) for tag in manifest.fields}


def _stand_in(manifest: Manifest, tag: str) -> Any:
    """Its fields take any value. One that was not stored is `UNSET`, and so stays off the wire."""
    base, secrets = (Prompt, ()) if tag in manifest.prompts else (Event, manifest.events[tag])
    names = *base.__struct_fields__, *manifest.fields[tag]
    attributes = {name: name if name.isidentifier() else f"_{n}" for n, name in enumerate(names)}
    types: dict[str, Any] = dict.fromkeys(names, Any)
    defaults: dict[str, Any] = dict.fromkeys(names, UNSET)
    for secret in secrets:
        mark = SeenBy(attributes.get(secret.seat_field, ""))
        types[secret.name] = Annotated[types[secret.name], mark]
        defaults[secret.name] = secret.blank
        if (seats := secret.default_seats) is not None:
            defaults[secret.seat_field] = tuple(seats) if type(seats) is list else seats
    fields = [(attributes[name], types[name], _field(name, defaults[name])) for name in types]
    omits = all(secret.blank is UNSET for secret in secrets)
    return defstruct(tag, fields, bases=(base,), tag=tag, kw_only=True, omit_defaults=omits)


def _field(name: str, default: Any) -> Any:
    if type(default) in (list, dict):  # msgspec takes no mutable default
        return field(name=name, default_factory=lambda: default)
    return field(name=name, default=default)
