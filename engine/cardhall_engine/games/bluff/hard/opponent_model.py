"""The hard Bluff bot's model of how often an opponent lies or objects."""

import math
from collections.abc import Hashable

_IN_GENERAL, _IN_THAT_SPOT = 0.25, 0.5
_MOST = 8


class OpponentModel:
    """A learned estimate of how much more or less often than expected a player does something.

    It is a factor on the odds, kept in general and for each kind of situation (`spot`). Each
    observation moves it by the difference between what happened and what was expected.
    """

    def __init__(self) -> None:
        self._leanings: dict[Hashable, float] = {}

    def chance(self, odds: float, spot: Hashable) -> float:
        odds *= math.exp(self._leanings.get(None, 0) + self._leanings.get(spot, 0))
        return odds / (1 + odds)

    def learn(self, spot: Hashable, expected: float, happened: bool) -> None:
        for key, pace in (None, _IN_GENERAL), (spot, _IN_THAT_SPOT):
            leaning = self._leanings.get(key, 0) + pace * (happened - expected)
            self._leanings[key] = min(max(leaning, -_MOST), _MOST)
