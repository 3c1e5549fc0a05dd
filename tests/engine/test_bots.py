from random import Random

import pytest

from cardhall_engine.cards import deck_of
from cardhall_engine.gate import view_for
from cardhall_engine.registry import GAMES
from cardhall_engine.shuffle import dealt
from support.felt import Felt

ROUNDS = 60


def echo(view, prompt, random):
    return prompt.default


def play(name, bots, seed):
    random = Random(seed)
    options = GAMES[name].options()
    deck = random.sample(deck_of(options.deck_size), options.deck_size)
    hands = map(" ".join, dealt(deck[: options.cards_dealt], options.seats))
    kitty = " ".join(deck[options.cards_dealt :])
    felt = Felt(name, *hands, kitty=kitty, first=seed % options.seats)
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
def test_a_bot_mostly_beats_seats_that_only_play_the_default(name):
    bots = [GAMES[name].bots["normal"], echo, echo, echo]

    # An auction in which all pass has no winner.
    decided = [winners for seed in range(ROUNDS) if (winners := play(name, bots, seed).winners)]
    assert len(decided) > ROUNDS / 3
    assert sum(0 in winners for winners in decided) > 0.7 * len(decided)
