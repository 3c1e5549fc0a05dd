"""How well the bots play that every script gets with no code."""

from collections.abc import Iterator
from importlib import import_module
from random import Random
from statistics import fmean

from bots.duplicates import RANDOM, Margin, margin_of
from cardhall_engine import Game, Move, Prompt, Seat
from cardhall_engine.bots import Bots
from cardhall_engine.selfplay import SelfPlay

# By name: its module, and its seats. At a table of one side, a level plays every seat.
SCRIPTS = {
    "euchre": ("cardhall_engine.games.euchre", 4),
    "crazy_eights": ("crazy_eights", 2),
    "durak": ("durak", 2),
    "bridge": ("bridge", 4),
    "blackjack": ("blackjack", 1),
    "fireworks": ("fireworks", 3),
    "duel": ("duel", 2),
    "colours": ("colours", 2),
    "go_fish": ("go_fish", 2),
    "scopa": ("scopa", 2),
    "script_hearts": ("script_hearts", 4),
}


class _Table(SelfPlay):
    """The bots have luck of their own, so that the cards don't depend on who plays."""

    def __init__(self, game: Game, levels: list[str], seed: int) -> None:
        super().__init__(game, game.options(seats=len(levels)), levels, Random(seed))
        self._luck, self._thoughtless = Random(f"bots {seed}"), Bots(game, effort=0)

    def choose(self, seat: Seat, prompt: Prompt) -> Move | None:
        level = self.levels[seat]
        bots, level = (self._thoughtless, "normal") if level == RANDOM else (self.bots, level)
        return bots.choose(level, self.table, seat, prompt, self._luck)


def margins(games: list[str], deals: int) -> Iterator[tuple[str, Margin]]:
    for name in (name for name in SCRIPTS if name in games):
        for ours, theirs in ("hard", "normal"), ("normal", RANDOM):
            yield f"{name}_{ours}_vs_{theirs}", margin(name, ours, theirs, deals)


def margin(name: str, ours: str, theirs: str, deals: int) -> Margin:
    module, seats = SCRIPTS[name]
    game = import_module(module).GAME
    leads = [
        _lead(game, seats, (ours, theirs), seed) - _lead(game, seats, (theirs, ours), seed)
        for seed in range(max(deals, 2))
    ]
    return margin_of([lead / (2 if _has_sides(game, seats) else 1) for lead in leads], rounds=1)


def _has_sides(game: Game, seats: int) -> bool:
    return len(game.match.teams(game.options(seats=seats))) > 1


def _lead(game: Game, seats: int, levels: tuple[str, str], seed: int) -> float:
    """Of the even seats over the odd ones; or the score of a table that has one side."""
    if not _has_sides(game, seats):
        return _Table(game, [levels[0]] * seats, seed).play_round().scores[0]
    table = _Table(game, [levels[seat % 2] for seat in range(seats)], seed)
    table.play_round()
    standings = [table.match.standing(seat) for seat in range(seats)]
    return fmean(standings[::2]) - fmean(standings[1::2])
