"""The part of the hard Bluff bot that estimates who is lying and who would object."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from cardhall_engine.cards import Cards, rank_of
from cardhall_engine.game import Listener
from cardhall_engine.games.bluff.hard.counting import Tally
from cardhall_engine.games.bluff.hard.opponent_model import OpponentModel
from cardhall_engine.games.bluff.messages import SUITS, Accepted, Broomed, Objected, Played
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.messages import Event, Passed, Seat

# Before anything is known of a player: how readily a lie of 1 to 4 cards is told, and is doubted.
_LIES_LEADING = (0.05, 0.02, 0.008, 0.001)
_LIES_FOLLOWING = (0.35, 0.04, 0.01, 0.002)
_DOUBTS = 0.12
_SMALL_PILE = 4


class Claim(NamedTuple):
    """A play that the bot saw, with its situation (`spot`) and the chance that it was a lie."""

    play: Played
    spot: Hashable
    lie: float  # as we judged it then


class Reader(Listener):
    """A listener that follows a round, tracks the cards, and learns each opponent's habits."""

    def __init__(self) -> None:
        self._lying: defaultdict[Seat, OpponentModel] = defaultdict(OpponentModel)
        self._doubting: defaultdict[Seat, OpponentModel] = defaultdict(OpponentModel)

    def begin(self, view: BluffView) -> None:
        self.view, self.tally = view, Tally(view)
        self._claims: list[Claim] = []
        # The last play is not in the tally until it is accepted or shown.
        self.open: Claim | None = None

    def doubt(self, seat: Seat, held: list[float], count: int, pile: int) -> float:
        """The chance that the seat objects to such a play, given its odds of holding the rank."""
        disproves = sum(held[SUITS * self.view.decks - count + 1 :])
        odds = (_DOUBTS + disproves) / max(1 - disproves, 0.01)
        return self._doubting[seat].chance(odds, (min(count, 3), pile > _SMALL_PILE))

    def hear(self, event: Event) -> None:
        view, tally = self.view, self.tally
        match event:
            case Played():
                self.open = self._judge(event)
                self._claims.append(self.open)
            case Accepted():
                self._answered(event.seat, objected=False)
                if len(view.accepted) == len(view.counts) - 2:
                    self._close(())
            case Passed() if view.claim:
                tally.passed(event.seat, view.claim)
            case Objected():
                self._answered(event.seat, objected=True)
                self._close(event.cards)
                self._learn_from(event.taken or event.cards)
                tally.picked_up(event.loser, event.count, event.taken)
            case Broomed():
                tally.swept()
                self._claims.clear()
        view.apply(event)

    def _judge(self, play: Played) -> Claim:
        leads = self.view.claim_due is None
        spot = leads, min(play.count, 3), self.view.pile > _SMALL_PILE
        (held,) = self.tally.odds(play.claim, [play.seat])
        # Most players put down all that they hold of the rank, and lie when they hold none.
        true = sum(held[play.count : play.count + 1]) + 0.4 * sum(held[play.count + 1 :])
        if not true:
            return Claim(play, spot, lie=1)
        readiness = (_LIES_LEADING if leads else _LIES_FOLLOWING)[play.count - 1]
        odds = readiness * (1 if leads else 0.15 + 0.85 * held[0]) / true
        return Claim(play, spot, self._lying[play.seat].chance(odds, spot))

    def _answered(self, seat: Seat, objected: bool) -> None:
        # Everyone objects to last cards, which says nothing of them.
        if self.open and seat != self.view.seat and self.view.counts[self.open.play.seat]:
            play = self.open.play
            (held,) = self.tally.odds(play.claim, [seat])
            expected = self.doubt(seat, held, play.count, play.pile)
            spot = min(play.count, 3), play.pile > _SMALL_PILE
            self._doubting[seat].learn(spot, expected, objected)

    def _close(self, shown: Cards) -> None:
        if self.open:
            play = self.open.play
            if cards := shown or play.cards:
                self.tally.played(play.seat, cards)
            else:
                self.tally.claimed(play.seat, play.claim, play.count, self.open.lie)
        self.open = None

    def _learn_from(self, cards: Cards) -> None:
        """Learn who lied from `cards`: the top of the pile, in the order of play."""
        while self._claims and cards:
            play, spot, lie = self._claims.pop()
            cards, played = cards[: -play.count], cards[-play.count :]
            lied = any(rank_of(card) != play.claim for card in played)
            self._lying[play.seat].learn(spot, lie, lied)
        self._claims.clear()
