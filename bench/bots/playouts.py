"""Random Dou Dizhu playouts, in our engine and in RLCard's game class.

On both sides a step makes the mover's view, lists every legal move with every choice of kickers,
draws one evenly, makes it, and looks for the round's end. Ours also checks the move, which RLCard
takes on trust. Dealing is timed too, and there is no auction.
"""

from collections.abc import Callable
from itertools import combinations
from random import Random
from time import thread_time
from typing import NamedTuple

from bots import rival, rounds
from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing import ClimbingView, Pass, Play
from cardhall_engine.games.climbing.combos import (
    BLACK_JOKER,
    RED_JOKER,
    Combo,
    Height,
    combo_of,
    most_single_kickers,
)
from cardhall_engine.games.climbing.hints import Stacks, body_of, combos, stacks_of
from cardhall_engine.gate import view_for

_BATCHES = 20
_ROUNDS_IN_A_BATCH = 25


class Speeds(NamedTuple):
    """In steps for a second of CPU time."""

    cardhall: float
    rlcard: float


def speeds() -> Speeds:
    random, game = Random(0), rival.new_game(seed=0)

    def ours() -> int:
        table, steps = rounds.deal_without_auction(random), 0
        while table.result() is None:
            cards = random.choice(legal_plays(view_for(table, table.view.turn)))
            rounds.make(table, Play(cards) if cards else Pass())
            steps += 1
        return steps

    def theirs() -> int:
        (state, _), steps = game.init_game(), 0
        while not game.is_over():
            state, _ = game.step(random.choice(state["actions"]))
            steps += 1
        return steps

    # The machine's speed drifts, so the two take turns.
    turns = [(_batch(ours), _batch(theirs)) for _ in range(_BATCHES)]
    return Speeds(*(_per_second(batches) for batches in zip(*turns, strict=True)))


def _batch(play_out: Callable[[], int]) -> tuple[int, float]:
    start = thread_time()
    return sum(play_out() for _ in range(_ROUNDS_IN_A_BATCH)), thread_time() - start


def _per_second(batches: tuple[tuple[int, float], ...]) -> float:
    return sum(steps for steps, _ in batches) / sum(seconds for _, seconds in batches)


def legal_plays(view: ClimbingView) -> list[Cards]:
    """With no cards for a pass. Hints have one choice of kickers for a body; this has them all."""
    stacks = stacks_of(view.hand or ())
    plays: list[Cards] = [()] if view.to_beat else []
    for combo in combos(stacks, combo_of(view.to_beat.cards) if view.to_beat else None):
        body = body_of(combo, stacks)
        if combo.shape.kickers:
            plays += [body + kickers for kickers in _kickers(combo, stacks)]
        else:
            plays.append(body)
    return plays


def _kickers(combo: Combo, stacks: Stacks) -> list[Cards]:
    shape, body = combo.shape, combo.body
    width = shape.kicker_width
    if shape.kickers * len(body) == 1:
        return [
            s[:width] for height, s in enumerate(stacks) if len(s) >= width and height not in body
        ]
    spare: list[Height] = []
    for height, stack in enumerate(stacks):
        if len(stack) >= width and height not in body:
            most = min(len(stack), most_single_kickers(height, body)) if width == 1 else 1
            spare += [height] * most
    return [
        sum([stacks[h][: width * heights.count(h)] for h in dict.fromkeys(heights)], ())
        for heights in dict.fromkeys(combinations(spare, shape.kickers * len(body)))
        if heights[-2:] != (BLACK_JOKER, RED_JOKER)
    ]
