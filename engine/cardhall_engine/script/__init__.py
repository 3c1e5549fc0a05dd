"""The kit for a game that is written as its rules: one `async` function over piles and choices.

What is exported here is all that such a game needs, and is kept compatible.
"""

from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Result
from cardhall_engine.messages import FaceUp, MidTurnMove, Move, Pass, Seat
from cardhall_engine.options import MatchOptions as Options
from cardhall_engine.script.blanks import any_cards, any_groups, any_number
from cardhall_engine.script.cards import Card, deck
from cardhall_engine.script.definition import game
from cardhall_engine.script.moves import Discard, Play
from cardhall_engine.script.piles import Pile
from cardhall_engine.script.round import Round
from cardhall_engine.script.table import Match

__all__ = [
    "Card",
    "Discard",
    "FaceUp",
    "IllegalMove",
    "Match",
    "MidTurnMove",
    "Move",
    "Options",
    "Pass",
    "Pile",
    "Play",
    "Result",
    "Round",
    "Seat",
    "any_cards",
    "any_groups",
    "any_number",
    "deck",
    "game",
]
