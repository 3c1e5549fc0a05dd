"""Estimates how strong a planned hand is, for the hard climbing bot."""

from math import prod, tanh

from cardhall_engine.games.climbing.combos import BLACK_JOKER, RED_JOKER, TWO, Height
from cardhall_engine.games.climbing.hard.counting import Odds
from cardhall_engine.games.climbing.hard.planning import Plan, counts_of

# As a kicker a pair is as good as a single this many ranks above it, as pairs hold more often.
_PAIR_ADVANTAGE = 3


class Strength:
    """The plays that a plan consists of, each with its chance of winning a trick."""

    def __init__(self, plan: Plan, rivals: Odds) -> None:
        loose = counts_of(plan.loose)
        sets: list[list[Height]] = [[], [], [], [], []]
        for height, count in enumerate(loose):
            sets[count].append(height)
        _, singles, pairs, trios, fours = sets
        rocket = loose[BLACK_JOKER] and loose[RED_JOKER]
        if rocket:
            del singles[-2:]
        planes = [len(chain.body) for chain in plan.chains if chain.width == 3]
        for _ in range(len(trios) + sum(planes)):
            _drop_a_kicker(singles, pairs)

        self.bombs = len(fours) + rocket
        self.twos_and_jokers = sum(loose[TWO:])
        # The chances of the singles, the pairs and the trios, by width and from the lowest up.
        self.sets = {width: [rivals.sets[width][h] for h in sets[width]] for width in (1, 2, 3)}
        chains = [rivals.chain(chain.width, chain.body) for chain in plan.chains]
        chances = sorted(self.sets[1] + self.sets[2] + self.sets[3] + chains)
        self.plays = len(chances)
        # The last play needn't hold, and a bomb wins back the lead after one that didn't.
        self.run = prod(chances[1 + self.bombs :])
        if self.plays + self.bombs > 1:
            self.run *= rivals.unbombed
        tricks_to_spare = 2 * sum(chances) - self.plays + self.bombs + 1.5
        self.grip = tanh(tricks_to_spare / 2)


def _drop_a_kicker(singles: list[Height], pairs: list[Height]) -> None:
    """Remove the weakest single or pair, which a trio will take as its kicker.

    A 2 or a joker is used only to go out.
    """
    single = singles and (not pairs or singles[0] <= pairs[0] + _PAIR_ADVANTAGE)
    weakest = singles if single else pairs
    if weakest and (weakest[0] < TWO or len(singles) + len(pairs) == 1):
        del weakest[0]
