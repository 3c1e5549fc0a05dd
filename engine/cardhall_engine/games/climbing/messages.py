"""The moves, events and prompts of the climbing games."""

from typing import Annotated

from cardhall_engine import messages
from cardhall_engine.cards import Cards
from cardhall_engine.messages import Event, FaceUp, Move, Pass, Seat


class Play(Move, tag="play"):
    """The move that plays a combination of cards face up."""

    cards: Cards


class Played(Event, tag="played"):
    """The event that a seat played a combination, whose kind is `combo`."""

    seat: Seat
    cards: Annotated[Cards, FaceUp]
    combo: str


class TrickWon(Event, tag="trick_won"):
    """The event that all other seats passed, so this seat leads the next trick."""

    seat: Seat


class YourTurn(messages.YourTurn, tag="your_turn", kw_only=True):
    """A prompt to take a turn in a climbing game, with the cards to beat and some legal plays."""

    default: Play | Pass
    to_beat: Cards | None
    hints: tuple[Cards, ...]
