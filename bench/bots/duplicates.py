"""One kind of player against another, on duplicate deals: each is played from both sides."""

from collections.abc import Callable
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from msgspec import to_builtins

from cardhall_engine import Game, Position
from cardhall_engine.bots import Bots
from cardhall_engine.registry import GAMES

# No game has a bot of this level, so the engine picks legal moves at random.
RANDOM = "random"


class Contest(NamedTuple):
    """The even seats play the odd ones, in sets of `rounds` that each start a new match."""

    game: str
    rounds: int
    options: dict[str, Any] = {}
    lowest_wins: bool = False


CONTESTS = (
    Contest("hearts", rounds=4, lowest_wins=True),  # one of each pass
    Contest("spades", rounds=8),  # so that bags add up
    Contest("holdem", rounds=1, options={"seats": 2}),  # so that the stacks are even
)


class Margin(NamedTuple):
    """By how many points a round a seat of ours beats one of theirs, with a 95% interval."""

    points: float
    interval: tuple[float, float]
    deals: int


def margin(
    contest: Contest, ours: str, theirs: str, deals: int, players: Callable[[Game], Bots] = Bots
) -> Margin:
    """`ours` and `theirs` are bot levels. An outside agent's comes with `players` that know it."""
    # A set's two plays share their luck, and its rounds their match, so the set is the unit.
    sets = [
        fmean(
            side * _lead_of_even_seats(contest, (ours, theirs)[::side], seed, players)
            for side in (1, -1)
        )
        for seed in range(max(deals // contest.rounds, 2))
    ]
    return margin_of(sets, contest.rounds)


def margin_of(sets: list[float], rounds: int) -> Margin:
    """From the mean lead in each set of so many rounds."""
    points, error = fmean(sets), 1.96 * stdev(sets) / sqrt(len(sets))
    interval = round(points - error, 2), round(points + error, 2)
    return Margin(round(points, 2), interval, len(sets) * rounds)


def _lead_of_even_seats(
    contest: Contest, levels: tuple[str, ...], seed: int, players: Callable[[Game], Bots]
) -> float:
    game = GAMES[contest.game]
    position = Position(game, seed=seed, **contest.options)
    bots, random = players(game), Random(f"bots {seed}")
    for round in range(contest.rounds):
        if round:
            position.next_round()
        bots.begin(position.table)
        while not position.result:
            seat = position.to_move[0]
            move = bots.choose(
                levels[seat % 2], position.table, seat, position.prompt(seat), random
            )
            bots.hear(position.move(seat, **to_builtins(move)))
    totals = position.match.totals
    lead = (fmean(totals[::2]) - fmean(totals[1::2])) / contest.rounds
    return -lead if contest.lowest_wins else lead
