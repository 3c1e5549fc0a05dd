"""The hard bot for climbing games, which plans its hand, counts cards, and scores each move."""

from operator import mul

from msgspec.structs import astuple

from cardhall_engine.games.climbing.hard.features import Features, features_of
from cardhall_engine.games.climbing.hard.situation import Situation
from cardhall_engine.messages import Move

__all__ = ["Situation", "best_move"]


def best_move(situation: Situation, weights: Features) -> Move:
    return max(situation.choices(), key=lambda c: weigh(features_of(c, situation), weights)).move


def weigh(features: Features, weights: Features) -> float:
    total: float = sum(map(mul, astuple(features), astuple(weights)))
    return total
