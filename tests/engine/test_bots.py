from random import Random

import pytest

from cardhall_engine.cards import DECK
from cardhall_engine.gate import view_for
from cardhall_engine.registry import GAMES
from support.felt import Felt

ROUNDS = 60


def echo(view, prompt, random):
    return prompt.default


def play(name, bots, seed):
    random = Random(seed)
    deck = random.sample(DECK, len(DECK))
    felt = Felt(name, *(" ".join(deck[seat::4]) for seat in range(4)), first=seed % 4)
    while felt.to_move:
        seat = random.choice(felt.to_move)
        move = bots[seat](view_for(felt.table, seat), felt.prompt, random)
        for event in felt.table.decide(seat, move):
            felt.table.evolve(event)
    return felt.result


@pytest.mark.parametrize("name", GAMES)
def test_a_table_of_bots_plays_legal_moves_until_one_wins(name):
    bots = [GAMES[name].bots["normal"]] * 4

    assert {play(name, bots, seed).reason for seed in range(ROUNDS)} == {"won"}


@pytest.mark.parametrize("name", GAMES)
def test_a_bot_mostly_beats_three_seats_that_only_play_the_default(name):
    bots = [GAMES[name].bots["normal"], echo, echo, echo]

    assert sum(0 in play(name, bots, seed).winners for seed in range(ROUNDS)) > 0.7 * ROUNDS
