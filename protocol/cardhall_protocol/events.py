"""The events of a room, whatever its game. A game's own events and prompts are the engine's."""

from typing import Any, get_args

from msgspec import Struct

Cards = tuple[str, ...]


class RoomEvent(Struct, tag_field="t"):
    pass


class PlayerJoined(RoomEvent, tag="player_joined"):
    seat: int
    player: str
    name: str
    bot: bool


class PlayerLeft(RoomEvent, tag="player_left"):
    """With `plays_on`, a bot plays the round out, and the seat is free after `round_over`."""

    seat: int
    plays_on: bool = False


class PlayerReady(RoomEvent, tag="player_ready"):
    seat: int
    ready: bool


class Presence(RoomEvent, tag="presence"):
    seat: int
    connected: bool
    autoplay: bool


class ReadyClock(RoomEvent, tag="ready_clock"):
    """When seats that are still unready will count as leaving; None when that clock stops."""

    deadline_ms: int | None


class RoundStart(RoomEvent, tag="round_start"):
    round: int
    pool: str
    hand: Cards | None
    counts: tuple[int, ...]
    entropy: tuple[str, ...]
    stacked: bool
    first: int
    deck_size: int


class ViewChanged(RoomEvent, tag="view"):
    """The member's whole view, in a game whose events the SDKs can't fold."""

    view: dict[str, Any]


class WaitingFor(RoomEvent, tag="waiting_for"):
    seats: tuple[int, ...]
    deadline_ms: int | None


class TimedOut(RoomEvent, tag="timed_out"):
    seat: int


class RoundOver(RoomEvent, tag="round_over"):
    round: int
    pool: str
    reason: str
    players: tuple[str, ...]
    winners: tuple[int, ...]
    left: tuple[int, ...]
    scores: tuple[int, ...]
    totals: tuple[int, ...]
    secret: str | None
    hands: tuple[Cards, ...] | None
    next_commitment: str


class Chat(RoomEvent, tag="chat"):
    seat: int
    text: str


class RoomClosed(RoomEvent, tag="room_closed"):
    reason: str


# The events that every member gets alike. Those that hold a hand are not among them.
PublicEvent = (
    PlayerJoined
    | PlayerLeft
    | PlayerReady
    | Presence
    | ReadyClock
    | WaitingFor
    | TimedOut
    | RoundOver
    | Chat
    | RoomClosed
)
ROOM_EVENTS: tuple[type[RoomEvent], ...] = (*get_args(PublicEvent), RoundStart, ViewChanged)
