"""What the auction adds to the moves and events of a climbing game."""

from typing import Annotated

from cardhall_engine.cards import Cards
from cardhall_engine.messages import Event, Move, Seat
from cardhall_engine.visibility import FaceUp

HIGHEST_BID = 3


class Bid(Move, tag="bid"):
    points: int


class BidMade(Event, tag="bid"):
    seat: Seat
    points: int


class Landlord(Event, tag="landlord"):
    seat: Seat
    points: int
    kitty: Annotated[Cards, FaceUp]
