"""The hard bot for climbing games, which plans its hand, counts cards, and scores each move."""

from operator import mul

from msgspec.structs import astuple

from cardhall_engine.games.climbing.hard.position import Position
from cardhall_engine.games.climbing.hard.reasons import Reasons, reasons_for
from cardhall_engine.messages import Move

__all__ = ["Position", "best_move"]


def best_move(position: Position, weights: Reasons) -> Move:
    return max(position.choices(), key=lambda c: weigh(reasons_for(c, position), weights)).move


def weigh(reasons: Reasons, weights: Reasons) -> float:
    total: float = sum(map(mul, astuple(reasons), astuple(weights)))
    return total
