"""How long the hard climbing bots think, in the CPU time of their thread."""

from random import Random
from statistics import fmean, quantiles
from time import thread_time_ns
from typing import Any

from bots import rounds
from cardhall_engine.game import Bot, Game
from cardhall_engine.games import doudizhu, paodekuai
from cardhall_engine.options import Options
from cardhall_engine.words import Move

_HALF_A_DECK_EACH = paodekuai.PaoDeKuaiOptions(seats=2, hand_size=26)
TABLES: dict[str, tuple[Game, Options, Bot]] = {
    "doudizhu": (doudizhu.GAME, doudizhu.GAME.options(), doudizhu.bot.hard),
    "paodekuai": (paodekuai.GAME, paodekuai.GAME.options(), paodekuai.hard),
    "paodekuai_26_cards": (paodekuai.GAME, _HALF_A_DECK_EACH, paodekuai.hard),
}

_ROUNDS = 200


def think_ms(game: Game, options: Options, bot: Bot) -> dict[str, float]:
    """Over every decision at a table of hard bots, but for forced passes.

    The figures are of first tries, whose `max` may hold a garbage collection or a stall of the
    machine. `max_work` leaves those out: it takes each decision's quickest of three tries.
    """
    random, tries = Random(0), []

    def timed(view: Any, prompt: Any, random: Random) -> Move:
        if prompt.hints or "bid" in prompt.moves:
            tries.append([_ms(bot, view, prompt, random) for _ in range(3)])
        return bot(view, prompt, random)

    for _ in range(_ROUNDS):
        rounds.play_out(rounds.deal(game, options, random), [timed] * options.seats, random)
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
