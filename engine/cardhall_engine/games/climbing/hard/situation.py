"""What the hard climbing bot knows on its turn, and the moves that it considers."""

from typing import NamedTuple

from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing.combos import HEIGHTS, Combo, combo_of
from cardhall_engine.games.climbing.hard.counting import Odds
from cardhall_engine.games.climbing.hard.planning import (
    WORTH,
    Plan,
    Planner,
    Tally,
    counts_of,
    tally_of,
)
from cardhall_engine.games.climbing.hints import body_of, combos, kickers_for, stacks_of
from cardhall_engine.games.climbing.messages import Play
from cardhall_engine.games.climbing.view import ClimbingView
from cardhall_engine.messages import Move, Pass, Seat

_MOST_CHOICES = 16


class Choice(NamedTuple):
    """A candidate move, and the plan for the cards that it leaves.

    A pass has no cards and no combo.
    """

    cards: Cards
    combo: Combo | None
    rest: Plan

    @property
    def move(self) -> Move:
        return Play(self.cards) if self.cards else Pass()


class Situation:
    """One seat's knowledge on its turn: its hand, its plan, and the odds for the other hands."""

    def __init__(self, view: ClimbingView, deck: Tally, partner: Seat | None = None) -> None:
        assert view.seat is not None
        self.view, self.seat, self.partner, self.hand = view, view.seat, partner, view.hand or ()
        self.to_beat = combo_of(view.to_beat.cards) if view.to_beat else None
        self._stacks = stacks_of(self.hand)
        held = tally_of(self.hand)
        self._planner = Planner(held)
        unseen = counts_of(deck - held - sum(map(tally_of, view.played)))
        rivals = [size for seat, size in enumerate(view.counts) if seat not in (view.seat, partner)]
        self.rivals = Odds(unseen, rivals)
        self.partners = None if partner is None else Odds(unseen, [view.counts[partner]])

    def choices(self) -> list[Choice]:
        whole = combo_of(self.hand)
        if whole and (self.to_beat is None or whole.beats(self.to_beat)):
            return [Choice(self.hand, whole, Plan(0, (), 0))]
        bodies = combos(self._stacks, self.to_beat)
        if len(bodies) > _MOST_CHOICES:
            bodies.sort(key=self._strays_from_the_plan)
        choices = [choice for combo in bodies[:_MOST_CHOICES] if (choice := self._play(combo))]
        return [*choices, Choice((), None, self._planner.whole)] if self.to_beat else choices

    def _strays_from_the_plan(self, combo: Combo) -> int:
        """How many sets `combo` breaks up or takes from a chain; 0 if it is a planned chain."""
        plan, width = self._planner.whole, combo.shape.width
        if any(chain.body == combo.body and chain.width == width for chain in plan.chains):
            return 0
        loose = counts_of(plan.loose)[combo.body.start : combo.body.stop]
        return len(loose) - loose.count(width)

    def _play(self, combo: Combo) -> Choice | None:
        cards = body_of(combo, self._stacks)
        if combo.shape.kickers:
            kickers = self._kickers(combo, self._planner.without(tally_of(cards)))
            if not kickers:
                return None
            cards += kickers
        return Choice(cards, combo, self._planner.without(tally_of(cards)))

    def _kickers(self, combo: Combo, rest: Plan) -> Cards:
        """Choose the kickers that the plan needs least, from its chains only if necessary."""
        stacks, loose, width = self._stacks, counts_of(rest.loose), combo.shape.kicker_width
        spare = [stack[:count] for stack, count in zip(stacks, loose, strict=True)]
        order = [height for height in HEIGHTS if loose[height] >= width]
        order.sort(key=lambda h: WORTH[h][loose[h]] - WORTH[h][loose[h] - width])
        return kickers_for(combo, spare, order) or kickers_for(combo, stacks, HEIGHTS)
