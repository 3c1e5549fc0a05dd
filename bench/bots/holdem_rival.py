"""RLCard's rule-based Hold'em player, at our tables.

It was written for fixed limits, and RLCard has none for no limit. So its raise is the smallest
one allowed. It checks where it would fold for nothing, which only helps it.
"""

from importlib import import_module
from random import Random
from typing import Any

from cardhall_engine import Cards, Move, Prompt, Seat, Table
from cardhall_engine.bots import Bots
from cardhall_engine.games.holdem import Call, Check, Fold, Raise, YourBet

LEVEL = "rlcard"


class Players(Bots):
    """A table's bots, with one more level."""

    def choose(
        self, level: str, table: Table[Any], seat: Seat, prompt: Prompt, random: Random
    ) -> Move | None:
        if level != LEVEL:
            return super().choose(level, table, seat, prompt, random)
        assert isinstance(prompt, YourBet)
        agent = import_module("rlcard.models.limitholdem_rule_models").LimitholdemRuleAgentV1
        seen = {"hand": _spelled(table.hands[seat]), "public_cards": _spelled(table.view.board)}
        action = agent.step({"raw_obs": seen, "raw_legal_actions": prompt.moves})
        if action == "raise" and prompt.min_to:
            return Raise(prompt.min_to)
        if not prompt.to_call:
            return Check()
        return Fold() if action == "fold" else Call()


def _spelled(cards: Cards) -> list[str]:
    """RLCard writes the suit first."""
    return [card[::-1] for card in cards]
