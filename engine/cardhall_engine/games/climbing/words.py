"""The moves, events and prompts of the climbing games."""

from typing import Annotated

from cardhall_engine import messages
from cardhall_engine.cards import Cards, read_card
from cardhall_engine.messages import Event, Move, Pass, Seat
from cardhall_engine.visibility import FaceUp


class Play(Move, tag="play"):
    cards: Cards

    def __post_init__(self) -> None:
        self.cards = tuple(map(read_card, self.cards))


class Played(Event, tag="played"):
    seat: Seat
    cards: Annotated[Cards, FaceUp]
    combo: str


class TrickWon(Event, tag="trick_won"):
    seat: Seat


class YourTurn(messages.YourTurn, tag="your_turn", kw_only=True):
    default: Play | Pass
    to_beat: Cards | None
    hints: tuple[Cards, ...]
