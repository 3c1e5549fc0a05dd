"""The events that every room has, whatever its game.

A game's own events and prompts are defined in the engine.
"""

from typing import Any, get_args

from msgspec import Struct

Cards = tuple[str, ...]


class RoomEvent(Struct, tag_field="t", gc=False):
    """The base class of the events that every room has."""


class PlayerJoined(RoomEvent, tag="player_joined", omit_defaults=True):
    """The event that a player or a bot took a seat.

    `totals` are every seat's from now on. If it is null or left out, they are all 0.
    """

    seat: int
    player: str
    name: str
    bot: bool
    totals: tuple[int, ...] | None = None


class PlayerLeft(RoomEvent, tag="player_left"):
    """The event that a player left; with `plays_on`, a bot plays the round out.

    In that case the seat is free after `round_over`.
    """

    seat: int
    plays_on: bool = False


class PlayerReady(RoomEvent, tag="player_ready"):
    """The event that a seat became ready for the next round, or stopped being ready."""

    seat: int
    ready: bool


class Presence(RoomEvent, tag="presence"):
    """The event that a player connected or disconnected, or that autoplay began or ended."""

    seat: int
    connected: bool
    autoplay: bool


class ReadyClock(RoomEvent, tag="ready_clock"):
    """The event that the clock for getting ready started, or stopped (`deadline_ms` is null).

    Seats that are still unready at the deadline count as leaving.
    """

    deadline_ms: int | None


class RoundStart(RoomEvent, tag="round_start"):
    """The event that a round was dealt, with the receiver's own hand (none for a spectator)."""

    round: int
    pool: str
    hand: Cards | None
    counts: tuple[int, ...]
    entropy: tuple[str, ...]
    stacked: bool
    first: int
    deck_size: int


class ViewChanged(RoomEvent, tag="view"):
    """The event that carries the member's whole view, in a game that the SDKs have no code for."""

    view: dict[str, Any]


class WaitingFor(RoomEvent, tag="waiting_for"):
    """The event that says which seats have an open prompt, and until when."""

    seats: tuple[int, ...]
    deadline_ms: int | None


class TimedOut(RoomEvent, tag="timed_out"):
    """The event that a seat ran out of time, so its default move is played."""

    seat: int


class RoundOver(RoomEvent, tag="round_over"):
    """The event that a round ended, with its scores and, if revealed, its hands and secret."""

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
    """The event that a seat sent a chat message."""

    seat: int
    text: str


class RoomClosed(RoomEvent, tag="room_closed"):
    """The event that the room closed, after which no step follows."""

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
