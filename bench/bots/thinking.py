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

_ROUNDS = 300


def think_ms(game: Game, options: Options, bot: Bot) -> dict[str, float]:
    """Over every decision at a table of hard bots, each timed once, but for forced passes."""
    random, times = Random(0), []

    def timed(view: Any, prompt: Any, random: Random) -> Move:
        start = thread_time_ns()
        move = bot(view, prompt, random)
        if prompt.hints or "bid" in prompt.moves:
            times.append((thread_time_ns() - start) / 1e6)
        return move

    for _ in range(_ROUNDS):
        rounds.play_out(rounds.deal(game, options, random), [timed] * options.seats, random)
    figures = {"mean": fmean(times), "p99": quantiles(times, n=100)[-1], "max": max(times)}
    return {name: round(figure, 2) for name, figure in figures.items()}
