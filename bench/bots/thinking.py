"""How long the hard bots think, in the CPU time of their thread."""

from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean, quantiles
from time import thread_time_ns
from typing import Any

from cardhall_engine import selfplay
from cardhall_engine.game import Bot, Game, Listener, Searcher
from cardhall_engine.games import bluff, doudizhu, hearts, holdem, paodekuai, spades
from cardhall_engine.messages import Move

# The game, its options, and how many rounds are played.
TABLES: dict[str, tuple[Game, dict[str, int], int]] = {
    "doudizhu": (doudizhu.GAME, {}, 200),
    "paodekuai": (paodekuai.GAME, {}, 200),
    "paodekuai_26_cards": (paodekuai.GAME, {"seats": 2, "hand_size": 26}, 200),
    "bluff": (bluff.GAME, {}, 20),
    "bluff_8_seats": (bluff.GAME, {"seats": 8, "decks": 2}, 5),
    "hearts": (hearts.GAME, {}, 50),
    "spades": (spades.GAME, {}, 50),
    "holdem": (holdem.GAME, {}, 100),
}


def think_ms(game: Game, options: dict[str, int], rounds: int) -> dict[str, float]:
    """Over every turn at a table of hard bots, but for forced passes.

    The figures are of first tries, whose `max` may hold a garbage collection or a stall of the
    machine. `max_work` leaves those out: it takes each decision's quickest of three tries.
    """
    tries: list[list[float]] = []

    class Timed(Listener):
        def __init__(self) -> None:
            hard = game.bots["hard"]
            assert not isinstance(hard, Searcher)
            self._bot = hard() if isinstance(hard, type) else hard
            self._listener = self._bot if isinstance(self._bot, Listener) else Listener()

        def begin(self, view: Any) -> None:
            self._listener.begin(view)

        def hear(self, event: Any) -> None:
            self._listener.hear(event)

        def __call__(self, view: Any, prompt: Any, random: Random) -> Move | None:
            if "bid" in prompt.moves or (
                "accept" not in prompt.moves and getattr(prompt, "hints", True)
            ):
                tries.append([_ms(self._bot, view, prompt, random) for _ in range(3)])
            return self._bot(view, prompt, random)

    table, timed = game.options(**options), replace(game, bots={"hard": Timed})  # type: ignore[arg-type]
    list(islice(selfplay.rounds(timed, table, ["hard"] * table.seats, Random(0)), rounds))
    firsts = [times[0] for times in tries]
    figures = {
        "mean": fmean(firsts),
        "p99": quantiles(firsts, n=100)[-1],
        "max": max(firsts),
        "max_work": max(map(min, tries)),
    }
    return {name: round(figure, 2) for name, figure in figures.items()}


def _ms(bot: Bot, view: Any, prompt: Any, random: Random) -> float:
    start = thread_time_ns()
    bot(view, prompt, random)
    return (thread_time_ns() - start) / 1e6
