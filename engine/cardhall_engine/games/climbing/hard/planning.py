"""Splits a hand into the fewest and strongest plays, for the hard climbing bot.

It chooses which chains to make, and what is left.
"""

from collections.abc import Iterator
from operator import getitem
from typing import NamedTuple

from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing.combos import HEIGHTS, TWO, Height, height_of

# A byte for each height, with how many cards there are of it. Playing cards is subtracting them.
Tally = int

_MOST_PLANS = 120
_SHORTEST_CHAIN = {1: 5, 2: 3, 3: 2}  # by width
_CHAINABLE = 256**TWO - 1
_ONE_OF_EACH = _CHAINABLE // 255

# Worth is in leads: a low card costs one to be rid of, and a card that takes a trick wins one.
# fmt: off
_SETS_WORTH = (
    #  3     4     5     6     7     8     9     T     J     Q     K     A    2    B    R
    (0,) * len(HEIGHTS),
    (-1.1, -1.1, -1.0, -1.0, -0.9, -0.9, -0.8, -0.7, -0.6, -0.5, -0.3, 0.0, 0.6, 0.9, 1.2),
    (-1.1, -1.0, -1.0, -0.9, -0.8, -0.7, -0.6, -0.5, -0.4, -0.2,  0.0, 0.4, 1.3, 0.0, 0.0),
    (-0.1, -0.1,  0.0,  0.0,  0.1,  0.1,  0.2,  0.3,  0.4,  0.5,  0.7, 1.0, 2.0, 0.0, 0.0),
    ( 1.4,  1.4,  1.4,  1.4,  1.4,  1.4,  1.4,  1.5,  1.5,  1.5,  1.6, 1.8, 2.8, 0.0, 0.0),
)
# fmt: on
WORTH = tuple(zip(*_SETS_WORTH, strict=True))  # by height, then by count


def tally_of(cards: Cards) -> Tally:
    return sum([1 << 8 * height_of(card) for card in cards])


def counts_of(tally: Tally) -> bytes:
    return tally.to_bytes(len(HEIGHTS), "little")


class Chain(NamedTuple):
    """A run of consecutive ranks in a plan: a straight, a chain of pairs or a plane."""

    width: int
    body: range
    cards: Tally
    worth: float


class Plan(NamedTuple):
    """One way to split a hand into chains and loose cards, with its score (`worth`).

    What is `loose` is played rank by rank: as singles, pairs, trios and bombs.
    """

    worth: float
    chains: tuple[Chain, ...]
    loose: Tally


class Planner:
    """Finds the best plan for a hand, and for what a play would leave, with a limit on work."""

    def __init__(self, hand: Tally) -> None:
        self._hand = hand
        self._plans: dict[Tally, Plan] = {}
        self._allowance = _MOST_PLANS
        self.whole = self._best(hand)

    def without(self, cards: Tally) -> Plan:
        if self._allowance > 0:
            plan = self._best(self._hand - cards)
            if self._allowance > 0:
                return plan
        return self._patched(self._hand - cards)

    def _best(self, hand: Tally) -> Plan:
        low = _lowest_start(hand)
        if low is None:
            return Plan(_worth(hand), (), hand)
        # Only the cards from there to the ace matter, and many hands have those in common.
        core = (hand & _CHAINABLE) >> 8 * low << 8 * low
        plan = self._plans.get(core) or self._search(core, low)
        return Plan(plan.worth + _worth(hand - core), plan.chains, plan.loose + hand - core)

    def _search(self, hand: Tally, low: Height) -> Plan:
        """Find the best plan by trying each chain from the lowest rank, and leaving it loose."""
        best = Plan(_worth(hand), (), hand)
        for chain in _chains_from(low, hand):
            if self._allowance <= 0:
                return best
            self._allowance -= 1
            rest = self._best(hand - chain.cards)
            if rest.worth + chain.worth > best.worth:
                best = Plan(rest.worth + chain.worth, (chain, *rest.chains), rest.loose)
        self._allowance -= 1
        stack = hand & 255 << 8 * low
        rest = self._best(hand - stack)
        if (worth := rest.worth + _worth(stack)) > best.worth:
            best = Plan(worth, rest.chains, rest.loose + stack)
        self._plans[hand] = best
        return best

    def _patched(self, hand: Tally) -> Plan:
        """A cheap plan, for when the work limit is used up.

        It keeps those chains of the first plan that are still whole.
        """
        chains = []
        for chain in self.whole.chains:
            if min(counts_of(hand)[chain.body.start : chain.body.stop]) >= chain.width:
                chains.append(chain)
                hand -= chain.cards
        return Plan(_worth(hand) + sum(chain.worth for chain in chains), tuple(chains), hand)


def _worth(loose: Tally) -> float:
    worth: float = sum(map(getitem, WORTH, counts_of(loose)))
    return worth


def _lowest_start(hand: Tally) -> Height | None:
    """The lowest height at which a straight, a chain of pairs or a plane starts."""
    # Adding 8 - n to a count carries into its fourth bit if it is at least n.
    ones = (hand + 7 * _ONE_OF_EACH) >> 3 & _ONE_OF_EACH
    twos = (hand + 6 * _ONE_OF_EACH) >> 3 & _ONE_OF_EACH
    threes = (hand + 5 * _ONE_OF_EACH) >> 3 & _ONE_OF_EACH
    straights = ones & ones >> 8 & ones >> 16 & ones >> 24 & ones >> 32
    starts = straights | twos & twos >> 8 & twos >> 16 | threes & threes >> 8
    return (starts & -starts).bit_length() // 8 if starts else None


def _chains_from(low: Height, hand: Tally) -> Iterator[Chain]:
    """The chains that start at `low`, longest first, as those are the likeliest to be best."""
    counts = counts_of(hand)
    for width in _SHORTEST_CHAIN:
        stop = low
        while counts[stop] >= width:
            stop += 1
        for length in range(stop - low, _SHORTEST_CHAIN[width] - 1, -1):
            yield _CHAINS[width, low, length]


def _chain(width: int, low: Height, length: int) -> Chain:
    """Build a chain and score it.

    A chain is one play, seldom beaten if long or high. A plane takes low cards with it.
    """
    body = range(low, low + length)
    worth = -1.0 + 0.04 * body.stop + 0.04 * width * length + 0.8 * length * (width == 3)
    return Chain(width, body, sum(width << 8 * height for height in body), worth)


_CHAINS = {
    (width, low, length): _chain(width, low, length)
    for width, shortest in _SHORTEST_CHAIN.items()
    for low in range(TWO)
    for length in range(shortest, TWO - low + 1)
}
