"""From frames to typed messages. What a newer server or another game adds is kept, or ignored."""

from functools import cache
from typing import Any

from msgspec import Struct, convert

from cardhall_engine.registry import GAMES
from cardhall_engine.words import ObjectNow, YourTurn
from cardhall_protocol.events import ROOM_EVENTS
from cardhall_protocol.messages import SERVER_MESSAGES, Message


class UnknownEvent(Struct):
    """An event that this client has no class for."""

    t: str
    fields: dict[str, Any]


def read_message(fields: dict[str, Any]) -> Message | None:
    kind = SERVER_MESSAGES.get(fields["t"])
    return None if kind is None else convert(fields, kind)


def read_event(game: str, fields: dict[str, Any]) -> Any:
    kind = _events_of(game).get(fields["t"])
    return UnknownEvent(fields["t"], fields) if kind is None else convert(fields, kind)


@cache
def _events_of(name: str) -> dict[object, type[Struct]]:
    game = GAMES.get(name)
    own = (*game.events, *game.prompts) if game else (YourTurn, ObjectNow)
    return {kind.__struct_config__.tag: kind for kind in (*ROOM_EVENTS, *own)}
