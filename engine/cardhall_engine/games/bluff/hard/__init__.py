"""The hard Bluff bot, which scores each move by how near it leaves each seat to winning.

A score (`worth`) is in turns, as an honest player needs about one turn for each rank in hand.
"""

import math
from collections.abc import Iterator
from random import Random

from cardhall_engine.cards import RANKS, Cards, Rank, by_rank
from cardhall_engine.games.bluff.hard.inference import Reader
from cardhall_engine.games.bluff.messages import (
    MOST_CARDS_IN_A_PLAY,
    Accept,
    Object,
    ObjectNow,
    Play,
    YourTurn,
)
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.messages import Move, Pass, Seat

_A_CARD = 0.25
_THE_LEAD = 1.0
_A_RIVALS_LOSS = 0.6
_THE_WIN = 100
_WHIM = 0.05
# A hand of more ranks than this has its smallest ones left out of the reckoning of a lead.
_CLAIMS_WEIGHED = 4

Hand = dict[Rank, Cards]


class Hard(Reader):
    """The hard Bluff bot, which chooses its moves from the estimates of `Reader`."""

    def __call__(self, view: BluffView, prompt: YourTurn | ObjectNow, random: Random) -> Move:
        hand, self._burdens = by_rank(view.hand or ()), self._weigh_ranks()
        if isinstance(prompt, ObjectNow):
            return Object() if self._objection_pays(hand, prompt) else Accept()
        largest_first = sorted(hand, key=lambda rank: -len(hand[rank]))
        claims = [prompt.claim] if prompt.claim else largest_first[:_CLAIMS_WEIGHED]
        worth, play = max(
            (
                (worth + _WHIM * random.random(), play)
                for claim in claims
                for worth, play in self._plays(hand, claim)
            ),
            key=lambda weighed: weighed[0],
        )
        return Pass() if worth < 0 and "pass" in prompt.moves else play

    def _objection_pays(self, hand: Hand, play: ObjectNow) -> bool:
        if self.view.counts[play.seat] == 0:
            return True
        if self.open is None:
            return False
        lie, lead = self.open.lie, self._lead_worth(len(hand))
        if_right = lead + self._rivals_loss(play.seat, self.view.pile)
        if_wrong = self._pick_up_cost(hand, self.view.pile, play.claim) + _A_RIVALS_LOSS * lead
        return lie * if_right > (1 - lie) * if_wrong

    def _plays(self, hand: Hand, claim: Rank) -> Iterator[tuple[float, Play]]:
        """Yield the possible plays for a claim, each with its worth.

        They are the true cards, the true cards with others (`strays`) added, and others alone.
        """
        view, true = self.view, hand.get(claim, ())[:MOST_CARDS_IN_A_PLAY]
        loneliest_first = sorted(
            hand.keys() - {claim}, key=lambda rank: (len(hand[rank]) / self._burdens[rank], rank)
        )
        strays = tuple(card for rank in loneliest_first for card in hand[rank])
        rivals = [seat for seat in range(len(view.counts)) if seat != view.seat]
        holdings = self.tally.odds(claim, rivals)
        lost_lead = _A_RIVALS_LOSS * self._lead_worth(len(hand))
        if_caught = -self._pick_up_cost(hand, view.pile, claim) - lost_lead
        for count in range(1, min(len(view.hand or ()), MOST_CARDS_IN_A_PLAY) + 1):
            pile, unchallenged = view.pile + count, 1.0
            for seat, held in zip(rivals, holdings, strict=True):
                unchallenged *= 1 - self.doubt(seat, held, count, pile)
            for cards in dict.fromkeys([(true + strays)[:count], strays[:count]]):
                if len(cards) < count:
                    continue
                shed = [rank for rank, some in by_rank(cards).items() if some == hand[rank]]
                gain = sum(self._burdens[rank] for rank in shed) + _A_CARD * count
                ranks_left = len(hand) - len(shed)
                if cards != true[:count]:
                    if_doubted = if_caught
                    gain = gain if ranks_left else if_caught
                elif ranks_left:
                    rivals_loss = self._rivals_loss(rivals[0], pile)
                    if_doubted = gain + self._lead_worth(ranks_left) + rivals_loss
                else:
                    gain = if_doubted = _THE_WIN
                yield unchallenged * gain + (1 - unchallenged) * if_doubted, Play(cards, claim)

    def _weigh_ranks(self) -> dict[Rank, float]:
        """How costly each rank is to hold.

        With ascending claims, a rank costs more the longer it is until we may claim it.
        """
        view = self.view
        if not view.ascending:
            return dict.fromkeys(RANKS, 1)
        seats = len(view.counts)
        ours = view.plays + ((view.seat or 0) - (view.turn or 0)) % seats
        if view.phase != "objections":
            ours += seats  # what is not played in this turn waits for a later one
        return {RANKS[(ours + n * seats) % len(RANKS)]: 0.2 + n / 6 for n in range(len(RANKS))}

    def _pick_up_cost(self, hand: Hand, pile: int, claim: Rank) -> float:
        traced = self.tally.pile
        new = sum(
            min(count, 1) * self._burdens[rank]
            for rank, count in traced.items()
            if rank not in hand
        )
        new += claim not in hand and claim not in traced
        untraced = max(
            self.view.pile - sum(traced.values()) - (self.open.play.count if self.open else 0), 0
        )
        return new + untraced * (1 - len(hand) / len(RANKS)) + _A_CARD * pile

    def _lead_worth(self, ranks_held: int) -> float:
        if self.view.ascending:
            return 0
        return _THE_LEAD * (5 if ranks_held == 1 else 1)

    def _rivals_loss(self, seat: Seat, pile: int) -> float:
        """What we gain if that rival picks up the pile: more, the fewer cards it holds."""
        return _A_RIVALS_LOSS * math.sqrt(pile) * 6 / (self.view.counts[seat] + 3)
