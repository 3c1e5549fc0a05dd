"""Converts the server's decoded frames into typed messages and events.

What a newer server or an unknown game adds is kept or ignored.
"""

from functools import cache, lru_cache
from typing import Any

from msgspec import Struct, convert, defstruct

from cardhall_engine.game import Game
from cardhall_engine.messages import ObjectNow, Prompt, YourTurn
from cardhall_engine.registry import find_game
from cardhall_engine.script import prompts
from cardhall_engine.script.blanks import Form
from cardhall_engine.script.events import EVENTS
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


class ScriptOffer(Offer):
    """An offer in a script. Its moves are in `choices`, or are described by `forms`."""

    choices: list[dict[str, Any]]
    forms: list[Form]


def read_message(fields: dict[str, Any]) -> Message | None:
    kind = SERVER_MESSAGES.get(fields["t"])
    return None if kind is None else convert(fields, kind)


def read_event(game: str, fields: dict[str, Any], game_id: str = "", script: bool = False) -> Any:
    """A game's classes are used only if this is the very game, and version, that the room plays.

    A script needs none of its own.
    """
    t = fields["t"]
    asks = "default" in fields and "moves" in fields and ("prompt" in fields or t in _PROMPTS)
    if asks and fields["default"] is None:
        return convert({**fields, "fields": fields}, ScriptOffer if script else Offer)
    own = _SCRIPT_EVENTS if script else _own_events(find_game(game, game_id))
    if kind := _ROOM_EVENTS.get(t) or own.get(t):
        return convert(fields, kind)
    if asks:
        return convert({**fields, "fields": fields}, _unknown_prompt(t))
    return UnknownEvent(t, fields)


def _by_tag(*kinds: type[Struct]) -> dict[object, type[Struct]]:
    return {kind.__struct_config__.tag: kind for kind in kinds}


_ROOM_EVENTS = _by_tag(*ROOM_EVENTS)
_PROMPTS = _by_tag(YourTurn, ObjectNow)
_SCRIPT_EVENTS = _by_tag(*EVENTS, prompts.YourTurn, prompts.ObjectNow)


@cache
def _own_events(game: Game | None) -> dict[object, type[Struct]]:
    return _by_tag(*game.events, *game.prompts) if game else {}


@lru_cache(256)
def _unknown_prompt(t: str) -> type[Struct]:
    """The class for a prompt of a game that this client has no classes for, with its `fields`."""
    base = _PROMPTS.get(t, Prompt)
    fields = [("fields", dict[str, Any])]
    return defstruct(base.__name__, fields, bases=(base,), tag=t, kw_only=True)
