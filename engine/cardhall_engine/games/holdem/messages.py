"""The moves, the events and the prompt of Hold'em."""

from typing import Annotated, Literal

from cardhall_engine import Cards, Event, FaceUp, Move, Seat, YourTurn


class Fold(Move, tag="fold"):
    """The move that gives up the hand."""


class Check(Move, tag="check"):
    """The move that stays in without betting, when there is nothing to call."""


class Call(Move, tag="call"):
    """The move that matches the bet, or goes all-in for less."""


class Raise(Move, tag="raise"):
    """The move that bets or raises. `to` is the seat's whole bet on this street."""

    to: int


class YourBet(YourTurn, tag="your_turn", kw_only=True):
    """The prompt to bet: what a call costs, and the bounds of `to` if the seat may raise."""

    to_call: int
    min_to: int | None
    max_to: int | None


class Posted(Event, tag="posted"):
    """The event that a seat posted a forced bet, or as much of it as it had.

    Only a `blind` counts toward the seat's bet. A `dead_blind` is a small blind that was missed.
    """

    seat: Seat
    chips: int
    kind: Literal["blind", "ante", "dead_blind"] = "blind"


class Folded(Event, tag="folded"):
    """The event that a seat folded."""

    seat: Seat


class Checked(Event, tag="checked"):
    """The event that a seat checked."""

    seat: Seat


class Called(Event, tag="called"):
    """The event that a seat called, by adding `chips` to its bet."""

    seat: Seat
    chips: int


class Raised(Event, tag="raised"):
    """The event that a seat bet or raised."""

    seat: Seat
    to: int


class Returned(Event, tag="returned"):
    """The event that a seat took back the part of its bet that nobody called."""

    seat: Seat
    chips: int


class Dealt(Event, tag="dealt"):
    """The event that the flop, the turn or the river was dealt to the board."""

    street: str
    cards: Annotated[Cards, FaceUp]


class Showed(Event, tag="showed"):
    """The event that a seat showed its hand, once the betting was over."""

    seat: Seat
    cards: Annotated[Cards, FaceUp]


class PotWon(Event, tag="pot_won"):
    """The event that a seat won a pot, or a share of it. Pot 0 is the main pot.

    `hand` is the kind that won, such as `two_pair`, or None if all the others folded.
    """

    seat: Seat
    chips: int
    pot: int
    hand: str | None
