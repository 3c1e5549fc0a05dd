"""Bluff's moves, events and prompts."""

from typing import Annotated

from cardhall_engine import messages
from cardhall_engine.cards import Cards, Rank, read_rank
from cardhall_engine.messages import Event, Move, Pass, Seat
from cardhall_engine.visibility import FaceUp, SeenBy

MOST_CARDS_IN_A_PLAY = 4
SUITS = 4


class Play(Move, tag="play"):
    cards: Cards
    claim: Rank | int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.claim = None if self.claim is None or self.claim == "" else read_rank(self.claim)


class Object(Move, tag="object"):
    pass


class Accept(Move, tag="accept"):
    pass


class Played(Event, tag="played"):
    seat: Seat
    count: int
    claim: Rank
    pile: int
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Accepted(Event, tag="accepted"):
    seat: Seat


class Objected(Event, tag="objected"):
    seat: Seat
    against: Seat
    cards: Annotated[Cards, FaceUp]
    bluff: bool
    loser: Seat
    count: int
    taken: Annotated[Cards, SeenBy("loser")] = ()


class Broomed(Event, tag="broomed"):
    count: int


class YourTurn(messages.YourTurn, tag="your_turn", kw_only=True):
    default: Play | Pass
    claim: Rank | None


class ObjectNow(messages.ObjectNow, tag="object_now", kw_only=True):
    default: Accept
    seat: Seat
    count: int
    claim: Rank
