"""Plays rounds between bots with no server, for `cardhall simulate` and `cardhall check`."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall_engine.bots import Bots
from cardhall_engine.cards import deck_of
from cardhall_engine.game import Deal, Game, Result, Table
from cardhall_engine.messages import Prompt, Seat
from cardhall_engine.options import Options

MOST_MOVES = 20_000


class Endless(Exception):
    """A round had not ended after `MOST_MOVES` moves."""


def deal(
    game: Game, options: Options, random: Random, round: int, last_winners: tuple[Seat, ...]
) -> Deal:
    deck = deck_of(options.deck_size)
    dealt = Deal.of(tuple(random.sample(deck, len(deck))), options)
    return replace(dealt, first=game.table.opener(dealt, round, last_winners))


def pick_responder(prompts: list[Prompt], random: Random) -> tuple[Seat, Prompt]:
    """Pick at random which of the prompted seats answers first."""
    return random.choice([(seat, prompt) for prompt in prompts for seat in prompt.to])


def rounds(game: Game, options: Options, levels: Sequence[str], random: Random) -> Iterator[Result]:
    """Play round after round at one table of bots, and yield each result.

    `levels` has the bot level of each seat.
    """
    bots, winners = Bots(game), tuple[Seat, ...]()
    for round in count(1):
        table = game.table.begin(deal(game, options, random, round, winners), options)
        bots.begin(table)
        result = _play_round(table, bots, levels, random)
        winners = result.winners
        yield result


def contest(
    game: Game, options: Options, levels: Sequence[str], seed: int
) -> Iterator[list[tuple[bool, int]]]:
    """Play bot levels against each other, rotating them through every seat.

    For each round, yields whether each of `levels` won and what it scored.
    """
    seats, random = len(levels), Random(seed)
    tables = [rounds(game, options, [*levels[n:], *levels[:n]], random) for n in range(seats)]
    for number in count():
        result = next(tables[number % seats])
        places = [(entry - number) % seats for entry in range(seats)]
        yield [(seat in result.winners, result.scores[seat]) for seat in places]


def _play_round(table: Table[Any], bots: Bots, levels: Sequence[str], random: Random) -> Result:
    for _ in range(MOST_MOVES):
        seat, prompt = pick_responder(table.prompts(), random)
        events = table.decide(seat, bots.choose(levels[seat], table, seat, prompt, random))
        for event in events:
            table.evolve(event)
        bots.hear(events)
        if result := table.result():
            return result
    raise Endless(f"A round had not ended after {MOST_MOVES:,} moves.")
