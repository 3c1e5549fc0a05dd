"""Estimates how often a hand wins against a range of hands, by dealing out the unseen cards."""

from random import Random

from cardhall_engine import Cards
from cardhall_engine.games.holdem.ranking import BITS, bits_of, strength

_RIVALS = 80
_TRIALS = 100
# How likely a hand outside a player's range is, next to one inside it: people bluff.
_OUTSIDE = 0.015


class Equity:
    """A hand's results against a sample of rival hands, from the strongest now to the weakest."""

    def __init__(self, hand: Cards, board: Cards, random: Random) -> None:
        mine, shared = bits_of(hand), bits_of(board)
        unseen = [bit for bit in BITS.values() if not bit & (mine | shared)]

        def with_more(cards: int, count: int) -> int:
            wanted = cards.bit_count() + count
            while cards.bit_count() < wanted:
                cards |= unseen[int(random.random() * len(unseen))]
            return cards

        rivals = [with_more(0, 2) for _ in range(_RIVALS)]
        rivals.sort(key=lambda two: strength(two | shared) if board else promise(two), reverse=True)
        # Each trial has the rival's place from 0 to 1, its weight, and our share of the pot.
        self._trials: list[tuple[float, float, float]] = []
        for trial in range(_TRIALS):
            # Most trials go to the best rivals, as the costly decisions are against them.
            weight = (trial + 0.5) / _TRIALS
            rival = rivals[int(weight**2 * _RIVALS)]
            theirs = with_more(rival | shared, 5 - len(board))
            ours, other = strength(theirs ^ rival | mine), strength(theirs)
            self._trials.append((weight**2, weight, (ours > other) + (ours == other) / 2))

    def against(self, top: float) -> float:
        """The share of the pot to expect against one player, who has that top part of all hands."""
        won = total = 0.0
        for place, weight, share in self._trials:
            likelihood = weight if place <= top else weight * _OUTSIDE
            won += likelihood * share
            total += likelihood
        return won / total


def promise(two: int) -> float:
    """How good two cards are before the flop: from about 4 for seven-two, to 40 for aces."""
    (suit, first), (other_suit, second) = (
        divmod(bit.bit_length() - 1, 13) for bit in (two, two & -two)
    )
    high, low = max(first, second), min(first, second)
    if high == low:
        return 19 + 1.75 * high
    return 1.3 * high + low + 3 * (suit == other_suit) + max(4 - (high - low), 0) - 2
