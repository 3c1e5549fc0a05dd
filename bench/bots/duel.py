"""The hard bot against RLCard's rule-based player, each deal from both sides.

RLCard deals, and every move is made in both engines, which must agree on all of it.
"""

from collections.abc import Iterable
from math import sqrt
from random import Random
from statistics import mean, stdev
from typing import Any, NamedTuple

from bots import rival, rounds
from bots.legal import cards_of, legal_moves
from cardhall_engine.game import Bot
from cardhall_engine.games.climbing.hints import stacks_of


class Duel(NamedTuple):
    rate: float
    interval: tuple[float, float]
    as_landlord: float
    as_peasants: float


def duel(bot: Bot, seeds: Iterable[int]) -> Duel:
    opponent = rival.rule_player(seed=0)
    deals = [[_wins(bot, side, opponent, seed) for side in ({0}, {1, 2})] for seed in seeds]
    # A deal's two games share their luck, so the deal is the unit of the 95% interval.
    shares = [sum(wins) / 2 for wins in deals]
    rate, margin = mean(shares), 1.96 * stdev(shares) / sqrt(len(shares))
    as_landlord, as_peasants = (sum(wins) / len(deals) for wins in zip(*deals, strict=True))
    return Duel(rate, (max(rate - margin, 0), min(rate + margin, 1)), as_landlord, as_peasants)


def _wins(bot: Bot, side: set[int], opponent: Any, seed: int) -> bool:
    game, random = rival.new_game(seed), Random(seed)
    state, seat = game.init_game()
    table = rounds.without_auction(*rival.deal_of(game))
    while (result := table.result()) is None:
        stacks = stacks_of(table.hands[seat])
        ours = sorted(rival.action_of(cards_of(m, stacks)) for m in legal_moves(table.view, stacks))
        if seat != table.view.turn or ours != sorted(state["actions"]):
            raise RuntimeError(f"In deal {seed} the engines differ on the legal moves: {state}")
        if seat in side:
            move = rounds.choose(table, bot, random)
        else:
            move = rival.move_of(opponent.step({"raw_obs": state}), table.hands[seat])
        rounds.make(table, move)
        state, seat = game.step(rival.action_of(table.view.turns[-1]))
    if game.winner_id not in result.winners:
        raise RuntimeError(f"In deal {seed} the engines differ on the winner")
    return set(result.winners) == side
