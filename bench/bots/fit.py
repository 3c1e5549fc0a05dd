"""Fits a hard bot's weights by self-play, from those that it has, and prints them for weights.py.

    PYTHONPATH=bench .venv/bin/python -m bots.fit doudizhu --steps 50

A learner draws each move at random, leaning to those that weigh most. Each deal is played several
times, so the luck of the cards cancels. The weights then move toward the features that the winners
heeded more than usual: a natural policy gradient. The other seats are learners or normal bots.
"""

from collections.abc import Callable, Iterator, Sequence
from math import exp
from operator import mul
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import typer
from msgspec.structs import astuple
from rich.console import Console
from rich.progress import track

from bots import rounds
from cardhall_engine.game import Bot, Table
from cardhall_engine.games import doudizhu, paodekuai
from cardhall_engine.games.climbing import Pass, YourTurn
from cardhall_engine.games.climbing.hard import Situation, weights
from cardhall_engine.games.climbing.hard.features import Features, features_of
from cardhall_engine.games.climbing.normal import normal
from cardhall_engine.messages import Move, Seat

Vector = Sequence[float]

_DEALS_IN_A_STEP = 100
_PLAYS_OF_A_DEAL = 4
_DAMPING = 0.004  # keeps the weight of a rare feature from leaping


class Subject(NamedTuple):
    normal: Bot
    weights: Features
    situation_of: Callable[[Any], Situation]
    deal: Callable[[Random], Table[Any]]
    line_ups: tuple[tuple[Seat, ...], ...]  # the seats that learn


_SUBJECTS = {
    "doudizhu": Subject(
        doudizhu.bots.normal,
        weights.DOUDIZHU,
        doudizhu.bots.situation_of,
        rounds.deal_without_auction,
        line_ups=((0, 1, 2), (0, 1, 2), (0,), (1, 2)),
    ),
    "paodekuai": Subject(
        normal,
        weights.PAODEKUAI,
        paodekuai.situation_of,
        lambda random: rounds.deal(paodekuai.GAME, paodekuai.GAME.options(), random),
        line_ups=((0, 1, 2, 3), (0, 2), (0, 1)),
    ),
}


class Learner:
    def __init__(self, subject: Subject, weights: Vector) -> None:
        self._situation_of, self._weights = subject.situation_of, weights
        # How much more than expected each feature applied to the moves that were drawn.
        self.heeded = [0.0] * len(weights)

    def __call__(self, view: Any, prompt: YourTurn, random: Random) -> Move:
        if not prompt.hints:
            return Pass()
        situation = self._situation_of(view)
        choices = situation.choices()
        features = [astuple(features_of(choice, situation)) for choice in choices]
        scores = [_dot(each, self._weights) for each in features]
        best = max(scores)
        odds = [exp(score - best) for score in scores]
        (drawn,), total = random.choices(range(len(choices)), odds), sum(odds)
        for index, amounts in enumerate(zip(*features, strict=True)):
            self.heeded[index] += amounts[drawn] - _dot(amounts, odds) / total
        return choices[drawn].move


def fit(game: str, steps: int = 50, stride: float = 5, seed: int = 1) -> None:
    subject, random = _SUBJECTS[game], Random(f"fit {seed}")
    path: list[Vector] = [astuple(subject.weights)]
    for _ in track(range(steps), "Playing", console=Console(stderr=True), transient=True):
        lessons = [row for _ in range(_DEALS_IN_A_STEP) for row in _deal(subject, path[-1], random)]
        path.append([w + stride * d for w, d in zip(path[-1], _uphill(lessons), strict=True)])
    # Each step is noisy, so the later ones are averaged.
    settled = map(fmean, zip(*path[len(path) // 2 :], strict=True))
    print(f"{game.upper()} = Features(")
    for name, weight in zip(Features.__struct_fields__, settled, strict=True):
        if weight:
            print(f"    {name}={weight:.1f},")
    print(")")


def _deal(subject: Subject, weights: Vector, random: Random) -> Iterator[tuple[Vector, float]]:
    """For each play and learner: what it heeded, and how much better it did than in the others."""
    seed, seats = random.random(), random.choice(subject.line_ups)
    plays = []
    for _ in range(_PLAYS_OF_A_DEAL):
        table = subject.deal(Random(seed))
        learners = {seat: Learner(subject, weights) for seat in seats}
        bots = [learners.get(seat, subject.normal) for seat in range(len(table.hands))]
        plays.append((learners, rounds.play_out(table, bots, random).winners))
    for seat in seats:
        usual = fmean(seat in winners for _, winners in plays)
        for learners, winners in plays:
            yield learners[seat].heeded, (seat in winners) - usual


def _uphill(lessons: list[tuple[Vector, float]]) -> Vector:
    """The ridge regression of the gains on what was heeded, by Gauss-Jordan elimination."""
    columns = list(zip(*((*heeded, gain) for heeded, gain in lessons), strict=True))
    rows = [[_dot(one, other) / len(lessons) for other in columns] for one in columns[:-1]]
    for index, row in enumerate(rows):
        row[index] += _DAMPING
    for index in range(len(rows)):
        pivot = [value / rows[index][index] for value in rows[index]]
        rows = [[a - row[index] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[index] = pivot
    return [row[-1] for row in rows]


def _dot(one: Vector, other: Vector) -> float:
    total: float = sum(map(mul, one, other))
    return total


if __name__ == "__main__":
    typer.run(fit)
