"""The move and the events of Dou Dizhu's auction."""

from typing import Annotated

from cardhall_engine.cards import Cards
from cardhall_engine.messages import Event, FaceUp, Move, Seat

HIGHEST_BID = 3


class Bid(Move, tag="bid"):
    """The move that bids 1, 2 or 3 points to become the landlord."""

    points: int


class BidMade(Event, tag="bid"):
    """The event that a seat made a bid."""

    seat: Seat
    points: int


class Landlord(Event, tag="landlord"):
    """The event that a seat won the auction, and takes the kitty as the landlord."""

    seat: Seat
    points: int
    kitty: Annotated[Cards, FaceUp]
