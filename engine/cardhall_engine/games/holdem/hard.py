"""The `hard` bot, which learns how the others bet, and weighs its chances against the price."""

from math import prod
from random import Random
from typing import Any

from cardhall_engine import Listener, Move, Seat
from cardhall_engine.games.holdem.equity import Equity, promise
from cardhall_engine.games.holdem.messages import Called, Checked, Dealt, Folded, Raised, YourBet
from cardhall_engine.games.holdem.normal import give_up, raise_by, stay
from cardhall_engine.games.holdem.ranking import bits_of
from cardhall_engine.games.holdem.view import HoldemView

_MEMORY = 0.98
_NARROWEST = 0.03
# The least `promise` with which to open the betting, by how many seats are still to act.
_OPENING = (0, 8, 14, 17, 19, 21, 22, 23, 23.5)
# How a stranger is taken to fold, stay and raise: by whether the flop is out, and there is a raise.
_USUAL = {
    (False, False): (2.2, 1.8, 0.8),
    (False, True): (3.2, 1.5, 0.3),
    (True, False): (0.0, 3.8, 1.2),
    (True, True): (2.5, 2.1, 0.4),
}


class _Habits:
    """How often one player has lately folded, stayed and raised, in one kind of spot."""

    def __init__(self, folds: float, stays: float, raises: float) -> None:
        self.folds, self.stays, self.raises = folds, stays, raises

    def note(self, event: Any) -> float:
        """Count a move, and give the top part of their hands with which they would make it."""
        total = self.folds + self.stays + self.raises
        top = self.raises / total if isinstance(event, Raised) else 1 - self.fold_rate
        self.folds = self.folds * _MEMORY + isinstance(event, Folded)
        self.stays = self.stays * _MEMORY + isinstance(event, Called | Checked)
        self.raises = self.raises * _MEMORY + isinstance(event, Raised)
        return 1 if isinstance(event, Checked) else top

    @property
    def fold_rate(self) -> float:
        return self.folds / (self.folds + self.stays + self.raises)


class Hard(Listener):
    """Narrows each player's range of hands by their moves, and bets by its equity against those."""

    def __init__(self) -> None:
        self._habits: dict[tuple[Seat, bool, bool], _Habits] = {}

    def begin(self, view: HoldemView) -> None:
        self._is_flop_out = bool(view.board)
        self._is_raised = max(view.bets) > (0 if view.board else view.blinds[1])
        self._ranges = dict.fromkeys(range(len(view.bets)), 0.15 if self._is_raised else 1.0)

    def hear(self, event: Any) -> None:
        if isinstance(event, Dealt):
            # New cards change which hands are best, so earlier bets say less.
            self._ranges = {seat: top**0.65 for seat, top in self._ranges.items()}
            self._is_flop_out, self._is_raised = True, False
        elif isinstance(event, Folded | Checked | Called | Raised):
            top = self._habits_of(event.seat, self._is_raised).note(event)
            self._ranges[event.seat] = max(self._ranges[event.seat] * top, _NARROWEST)
            self._is_raised |= isinstance(event, Raised)

    def __call__(self, view: HoldemView, prompt: YourBet, random: Random) -> Move:
        assert view.hand is not None
        dealt_in = [seat for seat, count in enumerate(view.counts) if count]
        rivals = [seat for seat in dealt_in if seat != view.seat and seat not in view.folded]
        if not view.board and not self._is_raised:
            return self._open(view, prompt, len(rivals))
        equity = Equity(view.hand, view.board, random)
        # Those who have yet to match a raise will mostly fold.
        staying = [s for s in rivals if view.bets[s] == max(view.bets) or not view.stacks[s]]
        staying = staying or rivals
        chance = prod(equity.against(self._ranges[seat]) for seat in staying)
        folds = {seat: self._habits_of(seat, is_raised=True).fold_rate for seat in staying}
        if_called = prod(
            equity.against(max(self._ranges[seat] * (1 - folds[seat]), _NARROWEST))
            for seat in staying
        )
        if if_called > (0.62 if prompt.to_call else 0.55) ** len(staying) ** 0.6:
            return raise_by(1 if if_called > 0.75 else 0.7, view, prompt)
        if not prompt.to_call:
            all_fold = prod(folds[seat] * bool(view.stacks[seat]) for seat in staying)
            # Half the pot is a bluff that pays if it works one time in three.
            bluffs = all_fold > 0.36 and random.random() < 0.7
            return raise_by(0.5, view, prompt) if bluffs else stay(prompt)
        return stay(prompt) if chance > _price(view, prompt) else give_up(prompt)

    def _habits_of(self, seat: Seat, is_raised: bool) -> _Habits:
        spot = self._is_flop_out, is_raised
        return self._habits.setdefault((seat, *spot), _Habits(*_USUAL[spot]))

    def _open(self, view: HoldemView, prompt: YourBet, rivals: int) -> Move:
        """Before any raise: play more hands the fewer rivals are left."""
        assert view.hand is not None
        margin = promise(bits_of(view.hand)) - _OPENING[rivals]
        if margin >= (0 if prompt.to_call else 8):
            return raise_by(0.75, view, prompt)
        is_cheap = 5 * prompt.to_call <= view.pot
        return stay(prompt) if is_cheap else give_up(prompt)


def _price(view: HoldemView, prompt: YourBet) -> float:
    """The chance of winning at which a call pays."""
    assert view.seat is not None
    most = view.bets[view.seat] + prompt.to_call
    to_win = view.pot + prompt.to_call - sum(max(bet - most, 0) for bet in view.bets)
    is_last_bet = view.phase == "river" or prompt.to_call == view.stacks[view.seat]
    return prompt.to_call / to_win + (0 if is_last_bet else 0.05)
