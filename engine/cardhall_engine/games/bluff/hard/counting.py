"""Card tracking for the hard Bluff bot."""

from collections import Counter
from collections.abc import Iterable

from cardhall_engine.cards import RANKS, Cards, Rank, rank_of
from cardhall_engine.games.bluff.messages import SUITS
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.messages import Seat

Ranks = dict[Rank, float]
# Of the chance that a seat holds a rank, what is left when it has passed on it or played it.
_AFTER_SHOWING_OUT = 0.25


def ranks_of(cards: Cards) -> Ranks:
    return dict(Counter(map(rank_of, cards)))


class Tally:
    """One seat's estimate of where the cards of each rank are.

    Cards are traced as they move, in fractions where a claim may have been a lie. Those that are
    not traced are assumed to be spread evenly wherever there is room.
    """

    def __init__(self, view: BluffView) -> None:
        self._copies = SUITS * view.decks
        self._counts = list(view.counts)
        self._hands: list[Ranks] = [{} for _ in view.counts]
        self._out_of: list[set[Rank]] = [set() for _ in view.counts]
        self._seat = view.seat or 0
        self._hands[self._seat] = ranks_of(view.hand or ())
        self.pile: Ranks = {}
        self._swept: Ranks = {}
        # Our own cards there, which are surely in no other hand.
        self._ours_in_pile: Ranks = {}
        self._ours_swept: Ranks = {}

    def odds(self, rank: Rank, seats: Iterable[Seat]) -> list[list[float]]:
        """For each seat, the chance that it holds none of the rank, one, two, and so on."""
        ours = self._hands[self._seat], self._ours_in_pile, self._ours_swept
        most = round(self._copies - sum(place.get(rank, 0) for place in ours))
        places = *self._hands, self.pile, self._swept
        loose = max(self._copies - sum(place.get(rank, 0) for place in places), 0)
        all_loose = self._copies * len(RANKS) - sum(sum(place.values()) for place in places)
        return [self._odds(seat, rank, most, loose, all_loose) for seat in seats]

    def _odds(
        self, seat: Seat, rank: Rank, most: int, loose: float, all_loose: float
    ) -> list[float]:
        room = max(self._counts[seat] - sum(self._hands[seat].values()), 0)
        share = min(room / max(all_loose, 1), 1)
        share *= _AFTER_SHOWING_OUT if rank in self._out_of[seat] else 1
        traced, odds = self._hands[seat].get(rank, 0), [1.0]
        for _ in range(most):
            sure = min(traced, 1)
            maybe = min(loose, 1 - sure)
            traced, loose = traced - sure, loose - maybe
            chance = 0.01 + 0.97 * (sure + maybe * share)
            odds.append(0)
            for count in range(len(odds) - 1, 0, -1):
                odds[count] += (odds[count - 1] - odds[count]) * chance
            odds[0] *= 1 - chance
        return odds

    def passed(self, seat: Seat, rank: Rank) -> None:
        self._out_of[seat].add(rank)

    def played(self, seat: Seat, cards: Cards) -> None:
        """Record a play whose cards we know."""
        self._counts[seat] -= len(cards)
        for rank, count in ranks_of(cards).items():
            self._put_down(seat, rank, count)
            if seat == self._seat:
                _add(self._ours_in_pile, {rank: count})

    def claimed(self, seat: Seat, rank: Rank, count: int, lie: float) -> None:
        """Record a play whose cards we don't know.

        `lie` is the chance that they are of other ranks.
        """
        share = lie * count / self._counts[seat]
        self._counts[seat] -= count
        for other, traced in list(self._hands[seat].items()):
            if other != rank:
                self._put_down(seat, other, traced * share)
        self._put_down(seat, rank, (1 - lie) * count)
        self._out_of[seat].add(rank)

    def picked_up(self, seat: Seat, count: int, cards: Cards) -> None:
        _add(self._hands[seat], ranks_of(cards) if seat == self._seat else self.pile)
        self._counts[seat] += count
        self.pile, self._ours_in_pile, self._out_of[seat] = {}, {}, set()

    def swept(self) -> None:
        _add(self._swept, self.pile)
        _add(self._ours_swept, self._ours_in_pile)
        self.pile, self._ours_in_pile = {}, {}

    def _put_down(self, seat: Seat, rank: Rank, count: float) -> None:
        self._hands[seat][rank] = max(self._hands[seat].get(rank, 0) - count, 0)
        _add(self.pile, {rank: count})


def _add(place: Ranks, more: Ranks) -> None:
    for rank, count in more.items():
        place[rank] = place.get(rank, 0) + count
