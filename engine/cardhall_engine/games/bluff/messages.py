"""Bluff's moves, events and prompts."""

from typing import Annotated

from cardhall_engine import messages
from cardhall_engine.cards import Cards, Rank, read_rank
from cardhall_engine.messages import Event, FaceUp, Move, Pass, Seat, SeenBy

MOST_CARDS_IN_A_PLAY = 4
SUITS = 4


class Play(Move, tag="play"):
    """The move that puts one to four cards face down and claims a rank for them."""

    cards: Cards
    claim: Rank | int | None = None

    def __post_init__(self) -> None:
        self.claim = None if self.claim is None or self.claim == "" else read_rank(self.claim)


class Object(Move, tag="object"):
    """The move that challenges the last play as a lie."""


class Accept(Move, tag="accept"):
    """The move that lets the last play stand."""


class Played(Event, tag="played"):
    """The event that a seat put cards on the pile; only that seat sees `cards`."""

    seat: Seat
    count: int
    claim: Rank
    pile: int
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Accepted(Event, tag="accepted"):
    """The event that a seat let the last play stand."""

    seat: Seat


class Objected(Event, tag="objected"):
    """The event that a seat challenged a play: its cards are shown, and `loser` takes the pile."""

    seat: Seat
    against: Seat
    cards: Annotated[Cards, FaceUp]
    bluff: bool
    loser: Seat
    count: int
    taken: Annotated[Cards, SeenBy("loser")] = ()


class Broomed(Event, tag="broomed"):
    """The event that every seat passed, so the pile is out of the game."""

    count: int


class YourTurn(messages.YourTurn, tag="your_turn", kw_only=True):
    """A prompt to take a turn in Bluff, with the rank to claim unless the seat may choose."""

    default: Play | Pass
    claim: Rank | None


class ObjectNow(messages.ObjectNow, tag="object_now", kw_only=True):
    """A prompt to object to the last play or accept it."""

    default: Accept
    seat: Seat
    count: int
    claim: Rank
