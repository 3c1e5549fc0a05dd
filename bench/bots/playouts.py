"""Random Dou Dizhu playouts, in our engine and in RLCard's game class.

On both sides a step makes the mover's view, lists every legal move by its ranks, draws one evenly,
finds its cards, makes it, and looks for the round's end. Ours also checks the move, which RLCard
takes on trust; its view also spells out the unseen cards. Dealing is timed, and has no auction.
"""

from collections.abc import Callable
from random import Random
from time import thread_time
from typing import NamedTuple

from bots import rival, rounds
from bots.legal import cards_of, legal_moves
from cardhall_engine.games.climbing import Pass, Play
from cardhall_engine.games.climbing.hints import stacks_of
from cardhall_engine.visibility import view_for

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
            view = view_for(table, table.view.turn)
            stacks = stacks_of(view.hand)
            cards = cards_of(random.choice(legal_moves(view, stacks)), stacks)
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
