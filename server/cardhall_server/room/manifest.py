"""What a room stores about its game, so that its history can be read without the game's code."""

from functools import cache
from typing import Any

from msgspec import NODEFAULT, UNSET, Struct, structs, to_builtins

from cardhall_engine.game import Game
from cardhall_engine.messages import Event, Prompt, Seat, SeenBy, tag_of
from cardhall_engine.visibility import marks_of


class SecretField(Struct, omit_defaults=True):
    """A field that is marked `SeenBy`, under its name on the wire."""

    name: str
    seat_field: str = ""
    default_seats: Any = None  # as an event leaves a field out that has its default
    blank: Any = UNSET  # what the other seats get, if it is not left out for them


class Manifest(Struct):
    """A game's prompts and events by their tags."""

    prompts: tuple[str, ...]
    events: dict[str, tuple[SecretField, ...]]
    fields: dict[str, tuple[str, ...]]  # of each prompt and event
    default_options: dict[str, Any] = {}  # those that the checkpoint leaves out

    def has(self, tag: str) -> bool:
        return tag in self.events or tag in self.prompts

    def copy_for(self, event: dict[str, Any], seat: Seat | None) -> dict[str, Any] | None:
        """As `visibility.copy_for`, for a stored event or prompt."""
        # A field that the game has since dropped or renamed may have been a secret.
        known = "t", *self.fields[event["t"]]
        event = {name: value for name, value in event.items() if name in known}
        if event["t"] in self.prompts:
            return event if seat in event["to"] else None
        for secret in self.events[event["t"]]:
            seats = event.get(secret.seat_field, secret.default_seats)
            if seat is None or seat not in (seats if isinstance(seats, list | tuple) else [seats]):
                blanked = {**event, secret.name: secret.blank}
                event = {name: value for name, value in blanked.items() if value is not UNSET}
        return event


@cache
def manifest_of(game: Game) -> Manifest:
    kinds = *game.events, *game.prompts
    return Manifest(
        prompts=tuple(tag_of(kind) for kind in kinds if issubclass(kind, Prompt)),
        events={tag_of(kind): _secrets_of(kind) for kind in kinds if not issubclass(kind, Prompt)},
        fields={tag_of(kind): kind.__struct_encode_fields__ for kind in kinds},
    )


def _secrets_of(kind: type[Event]) -> tuple[SecretField, ...]:
    fields, secrets = {field.name: field for field in structs.fields(kind)}, []
    for field, mark in marks_of(kind):
        if isinstance(mark, SeenBy):
            secret = SecretField(field.encode_name)
            if seats := fields.get(mark.seat_field):
                secret.seat_field = seats.encode_name
                secret.default_seats = None if seats.default is NODEFAULT else seats.default
            if not kind.__struct_config__.omit_defaults:
                secret.blank = to_builtins(field.default)
            secrets.append(secret)
    return tuple(secrets)
