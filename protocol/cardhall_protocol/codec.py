"""Frames to commands, and messages to frames. Binary is MessagePack, text is JSON."""

from collections.abc import Callable, Collection
from typing import Any

import msgspec

from cardhall_protocol.commands import COMMANDS, Command, Integer, Move, Ping
from cardhall_protocol.errors import Code, Refused


class _CleanMove(Move, kw_only=True, forbid_unknown_fields=True):
    """Nearly every frame is one of these two, and can be read in one call, with nothing to tidy."""

    move: dict[str, str | int | list[str] | None]


class _CleanPing(Ping, kw_only=True, forbid_unknown_fields=True):
    pass


class Form(msgspec.Struct, frozen=True):
    name: str
    binary: bool
    encode: Callable[[Any], bytes]
    decode: Callable[[Any], Any]
    decode_clean: Callable[[bytes], Command]


def _form(name: str, binary: bool, codec: Any) -> Form:
    clean = codec.Decoder(_CleanMove | _CleanPing)
    return Form(name, binary, codec.Encoder().encode, codec.decode, clean.decode)


MSGPACK = _form("MessagePack", True, msgspec.msgpack)
JSON = _form("JSON", False, msgspec.json)


class BadMessage(Refused):
    """A frame that is no command. `id` is its id, if that much could be read."""

    def __init__(self, message: str, id: int | None = None) -> None:
        super().__init__(Code.BAD_MESSAGE, message)
        self.id = id


def read_command(frame: bytes, form: Form, nesting: int | None = None) -> Command:
    """Read a frame as a person might have typed it: nulls, stray spaces, numbers as strings."""
    try:
        return form.decode_clean(frame)
    except (ValueError, RecursionError):
        return _read_loosely(frame, form, nesting)


def _read_loosely(frame: bytes, form: Form, nesting: int | None) -> Command:
    try:
        decoded = form.decode(frame)
    except RecursionError:
        raise BadMessage(too_deep(nesting)) from None
    except ValueError as error:
        hint = "Send MessagePack in a binary frame, or JSON in a text frame."
        raise BadMessage(f"The frame is not {form.name} ({error}). {hint}") from None
    if not isinstance(decoded, dict):
        raise BadMessage('A message is a map with a `t`, such as {"t": "ping"}.')

    fields = {
        name: value.strip() if isinstance(value, str) else value
        for name, value in decoded.items()
        if value is not None
    }
    if nesting is not None and deeper_than(nesting, decoded):
        raise BadMessage(too_deep(nesting), _id_in(fields))
    name = fields.pop("t", None)
    kind = COMMANDS.get(name.lower()) if isinstance(name, str) else None
    if kind is None:
        raise BadMessage(f"A message's `t` is one of: {', '.join(COMMANDS)}.", _id_in(fields))
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadMessage(f"In `{name}`: {error}.", _id_in(fields)) from None


def deeper_than(levels: int, container: Collection[Any]) -> bool:
    if levels == 0:
        return True
    # MessagePack lets an array be a key, which is read as a tuple.
    for item in (*container, *container.values()) if isinstance(container, dict) else container:
        if type(item) in (dict, list, tuple) and deeper_than(levels - 1, item):
            return True
    return False


def too_deep(nesting: int | None) -> str:
    return f"The message is nested too deeply. Maps and lists may go {nesting} deep."


def _id_in(fields: dict[Any, Any]) -> int | None:
    try:
        id: int = msgspec.convert(fields.get("id"), Integer, strict=False)
    except msgspec.ValidationError:
        return None
    return id
