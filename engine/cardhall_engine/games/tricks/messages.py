"""The move, the events and the prompt of a trick-taking game."""

from typing import Annotated

import cardhall_engine
from cardhall_engine import Card, Cards, Event, FaceUp, Move, Seat


class Play(Move, tag="play"):
    """The move that plays a card to the trick."""

    card: Card


class Played(Event, tag="played"):
    """The event that a seat played a card."""

    seat: Seat
    card: Annotated[Card, FaceUp]


class TrickWon(Event, tag="trick_won"):
    """The event that a seat took the trick off the table. It leads the next."""

    seat: Seat


class YourTurn(cardhall_engine.YourTurn, tag="your_turn", kw_only=True):
    """A prompt to move. `playable` has every card that may be played, and none before the play."""

    playable: Cards = ()
