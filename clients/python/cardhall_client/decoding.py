"""Converts the server's decoded frames into typed messages and events.

What a newer server or an unknown game adds is kept or ignored.
"""

from functools import cache
from typing import Any

from msgspec import Struct, convert

from cardhall_engine.game import Game
from cardhall_engine.messages import ObjectNow, YourTurn
from cardhall_engine.registry import GAMES
from cardhall_protocol.events import ROOM_EVENTS
from cardhall_protocol.messages import SERVER_MESSAGES, Message


class UnknownEvent(Struct):
    """An event that this client has no class for."""

    t: str
    fields: dict[str, Any]


class _YourTurn(YourTurn, kw_only=True):
    """A `your_turn` prompt of a game that this client has no classes for.

    `fields` is all that the prompt came with.
    """

    fields: dict[str, Any]


class _ObjectNow(ObjectNow, kw_only=True):
    """An `object_now` prompt of a game that this client has no classes for."""

    fields: dict[str, Any]


def read_message(fields: dict[str, Any]) -> Message | None:
    kind = SERVER_MESSAGES.get(fields["t"])
    return None if kind is None else convert(fields, kind)


def read_event(game: str, fields: dict[str, Any]) -> Any:
    kind = _events_of(GAMES.get(game)).get(fields["t"])
    if kind is None:
        return UnknownEvent(fields["t"], fields)
    return convert(fields if game in GAMES else {**fields, "fields": fields}, kind)


@cache
def _events_of(game: Game | None) -> dict[object, type[Struct]]:
    own = (*game.events, *game.prompts) if game else (_YourTurn, _ObjectNow)
    return {kind.__struct_config__.tag: kind for kind in (*ROOM_EVENTS, *own)}
