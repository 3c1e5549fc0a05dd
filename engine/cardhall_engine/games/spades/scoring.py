"""What a side scores in a round of Spades."""

from collections.abc import Sequence
from typing import NamedTuple

from cardhall_engine.games.spades.messages import NIL

_NIL_POINTS = 100
_BAG_LIMIT, _BAG_PENALTY = 10, 100


class Score(NamedTuple):
    """A side's points for a round, and the bags that it takes into the next."""

    points: int
    bags: int


def score_of(bids: Sequence[int], tricks: Sequence[int], old_bags: int) -> Score:
    """From the two partners' bids and tricks, and the bags that they had before."""
    contract, taken = sum(bids), sum(tricks)
    new_bags = max(taken - contract, 0)
    points = 10 * contract + new_bags if taken >= contract else -10 * contract
    for bid, took in zip(bids, tricks, strict=True):
        if bid == NIL:
            points += -_NIL_POINTS if took else _NIL_POINTS
    penalties, bags = divmod(old_bags + new_bags, _BAG_LIMIT)
    return Score(points - _BAG_PENALTY * penalties, bags)
