"""Converts the server's decoded frames into typed messages and events.

What a newer server or an unknown game adds is kept or ignored.
"""

from functools import cache, lru_cache
from typing import Any

from msgspec import Struct, convert, defstruct

from cardhall_engine.game import Game
from cardhall_engine.messages import ObjectNow, Prompt, YourTurn
from cardhall_engine.registry import find_game
from cardhall_protocol.events import ROOM_EVENTS
from cardhall_protocol.messages import SERVER_MESSAGES, Message


class UnknownEvent(Struct):
    """An event that this client has no class for."""

    t: str
    fields: dict[str, Any]


class Offer(Struct):
    """A move that this seat may make, and that nobody waits for. `fields` is all that it came with.

    It is not a `Prompt`, because it has no default for a bot to send back.
    """

    prompt: int
    moves: tuple[str, ...]
    fields: dict[str, Any]


def read_message(fields: dict[str, Any]) -> Message | None:
    kind = SERVER_MESSAGES.get(fields["t"])
    return None if kind is None else convert(fields, kind)


def read_event(game: str, fields: dict[str, Any], game_id: str = "") -> Any:
    """A game's classes are used only if this is the very game, and version, that the room plays."""
    t, asks = fields["t"], "default" in fields and "prompt" in fields and "moves" in fields
    if asks and fields["default"] is None:
        return Offer(fields["prompt"], tuple(fields["moves"]), fields)
    if kind := _ROOM_EVENTS.get(t) or _own_events(find_game(game, game_id)).get(t):
        return convert(fields, kind)
    if asks:
        return convert({**fields, "fields": fields}, _unknown_prompt(t))
    return UnknownEvent(t, fields)


def _by_tag(*kinds: type[Struct]) -> dict[object, type[Struct]]:
    return {kind.__struct_config__.tag: kind for kind in kinds}


_ROOM_EVENTS = _by_tag(*ROOM_EVENTS)
_PROMPTS = _by_tag(YourTurn, ObjectNow)


@cache
def _own_events(game: Game | None) -> dict[object, type[Struct]]:
    return _by_tag(*game.events, *game.prompts) if game else {}


@lru_cache(256)
def _unknown_prompt(t: str) -> type[Struct]:
    """The class for a prompt of a game that this client has no classes for, with its `fields`."""
    base = _PROMPTS.get(t, Prompt)
    fields = [("fields", dict[str, Any])]
    return defstruct(base.__name__, fields, bases=(base,), tag=t, kw_only=True)
