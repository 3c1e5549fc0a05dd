"""The move and the event of the bidding in Spades."""

from cardhall_engine import Event, Move, Seat

TRUMPS = "S"
NIL, HIGHEST_BID = 0, 13


class Bid(Move, tag="bid"):
    """The move that says how many tricks a seat will take."""

    tricks: int


class BidMade(Event, tag="bid"):
    """The event that a seat made its bid."""

    seat: Seat
    tricks: int
