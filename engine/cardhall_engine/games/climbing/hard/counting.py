"""Card counting for the hard climbing bot: the chance that nobody can beat a play."""

from functools import lru_cache
from itertools import accumulate
from math import comb, prod, sqrt

from cardhall_engine.games.climbing.combos import (
    BLACK_JOKER,
    BOMB,
    HEIGHTS,
    RED_JOKER,
    TWO,
    Combo,
)


class Odds:
    """The chances that hands of given sizes can beat a play, from the unseen cards.

    It assumes that any unseen card is as likely as another.
    """

    def __init__(self, unseen: bytes, sizes: list[int]) -> None:
        self._unseen, self.sizes = unseen, sizes
        self._total = total = sum(unseen)
        self._higher = [total - count for count in accumulate(unseen)]
        self._chains: dict[tuple[int, range], float] = {}
        # For each height, the share of the unseen cards that are no higher.
        self.standing = [1 - count / total for count in self._higher]
        # For each width and height, the chance that no hand has as many of a higher rank.
        singles = [_none_of(count, sum(sizes), total) for count in self._higher]
        self.sets = [[], singles, *map(self._no_higher_sets, (2, 3, 4))]
        jokers = unseen[BLACK_JOKER] + unseen[RED_JOKER]
        self._no_rocket = max(0.0, 1 - sum(_at_least(2, size, total)[jokers] for size in sizes))
        # Whoever has a bomb often keeps it.
        self.unbombed = sqrt(self.sets[BOMB.width][0] * self._no_rocket)

    def holds(self, combo: Combo) -> float:
        """The chance that nobody can beat `combo` with one of the same kind."""
        shape, body = combo.shape, combo.body
        if shape.explosive:
            return 1.0 if len(body) > 1 else self.sets[shape.width][body.start] * self._no_rocket
        if combo.size > max(self.sizes):
            return 1.0
        if len(body) > 1:
            return self.chain(shape.width, body)
        return self.sets[shape.width][body.start]

    def chain(self, width: int, body: range) -> float:
        if (width, body) not in self._chains:
            chances = (self._no_higher_chain(width, body, size) for size in self.sizes)
            self._chains[width, body] = prod(chances)
        return self._chains[width, body]

    def goes_out_on(self, combo: Combo) -> float:
        """The chance that somebody's whole hand is of the same kind as `combo` and beats it.

        For a chain the chance is so small that it counts as 0.
        """
        size, width, height = combo.size, combo.shape.width, combo.body.start
        hands = self.sizes.count(size)
        if not hands or len(combo.body) > 1:
            return 0.0
        if size == 1:
            return 1 - _none_of(self._higher[height], hands, self._total)
        alike = _at_least(width, size, self._total)
        return min(1.0, hands * sum([alike[count] for count in self._unseen[height + 1 :]]))

    def _no_higher_sets(self, width: int) -> list[float]:
        hands = [_at_least(width, size, self._total) for size in self.sizes]
        nobody = [max(0.0, 1 - sum(chances)) for chances in zip(*hands, strict=True)]
        chances = [1.0] * len(HEIGHTS)
        for height in range(TWO, 0, -1):
            chances[height - 1] = chances[height] * nobody[self._unseen[height]]
        return chances

    def _no_higher_chain(self, width: int, body: range, size: int) -> float:
        if size < width * len(body):
            return 1.0
        enough = _at_least(width, size, self._total)
        held = [enough[count] for count in self._unseen[:TWO]] + [0.0]
        # Overlapping chains are counted once, as the one that stops where the run stops.
        return prod(
            1 - prod(held[stop - len(body) : stop]) * (1 - held[stop])
            for stop in range(body.stop + 1, TWO + 1)
        )


def _none_of(wanted: int, size: int, total: int) -> float:
    return comb(total - wanted, size) / comb(total, size)


@lru_cache(maxsize=4096)
def _at_least(width: int, size: int, total: int) -> tuple[float, ...]:
    """For 0 to 4 unseen cards of a rank, the chance that a hand has `width` or more of them."""
    return tuple(
        sum(
            comb(unseen, held) * comb(total - unseen, size - held)
            for held in range(width, min(unseen, size) + 1)
            if unseen <= total
        )
        / comb(total, size)
        for unseen in range(5)
    )
