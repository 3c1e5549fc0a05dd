from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from cardhall_engine.bots import Bots
from cardhall_engine.game import Listener
from cardhall_engine.games import bluff
from cardhall_engine.registry import GAMES
from cardhall_engine.selfplay import contest
from support import styles
from support.felt import Felt


def win_rates(game, levels, rounds=40, **options):
    options = game.options(seats=len(levels), **options)
    outcomes = zip(*islice(contest(game, options, levels, seed=0), rounds), strict=True)
    return [sum(won for won, _ in each) / rounds for each in outcomes]


@pytest.mark.parametrize("name", ["bluff", "paodekuai"])
def test_a_bot_mostly_beats_seats_that_only_play_the_default(name):
    game = GAMES[name]
    game = replace(game, bots={**game.bots, "echo": lambda view, prompt, random: prompt.default})

    assert win_rates(game, ["normal", "echo", "echo", "echo"])[0] > 0.7


@pytest.mark.parametrize("options", [{}, {"decks": 2}, {"claims": "ascending"}])
def test_the_hard_bluffer_beats_three_normal_ones(options):
    assert win_rates(bluff.GAME, ["hard", "normal", "normal", "normal"], **options)[0] >= 0.35


@pytest.mark.parametrize("style", styles.STYLES)
def test_the_hard_bluffer_beats_a_table_of_one_style(style):
    hard, *others = win_rates(styles.GAME, ["hard", style, style, style])

    assert hard >= 0.35
    assert hard > max(others)


def test_the_hard_bluffer_remembers_its_own_cards_in_the_pile():
    table, bots = Felt("bluff", "QS QH QD 2C 5D", "3C 4C 5C", "6C 7C 8C"), Bots(bluff.GAME)

    def choice():
        return bots.choose("hard", table.table, 0, table.asked, Random(0))

    choice()
    bots.hear(table.play(0, "QS QH QD", claim="Q"))
    bots.hear(table.move(1, "accept") + table.move(2, "accept"))
    bots.hear(table.play(1, "3C 4C"))

    assert choice() == bluff.Object()


def test_a_bot_with_a_memory_hears_no_other_seats_cards():
    heard = []

    class Eavesdropper(Listener):
        def hear(self, event):
            heard.append(event)

        def __call__(self, view, prompt, random):
            heard.append(view.seat)
            return prompt.default

    game = replace(bluff.GAME, bots={**bluff.GAME.bots, "nosy": Eavesdropper})

    win_rates(game, ["nosy", "normal", "normal"], rounds=1)

    plays = [event for event in heard if isinstance(event, bluff.Played)]
    assert {(play.seat, bool(play.cards)) for play in plays} == {(0, True), (1, False), (2, False)}
