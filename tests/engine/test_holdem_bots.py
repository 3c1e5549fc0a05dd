from random import Random

import pytest
from msgspec import to_builtins

from cardhall_engine import Position
from cardhall_engine.bots import Bots
from cardhall_engine.games.holdem import GAME, Call, Fold
from support.holdem import bet, holdem


def choice(level, table):
    bots, seat = Bots(GAME), table.to_move[0]
    return bots.choose(level, table.table, seat, table.prompt(seat), Random(0))


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(("hand", "move"), [("AS AH", Call()), ("7S 2H", Fold())])
def test_a_bot_calls_an_all_in_with_aces_and_not_with_rags(level, hand, move):
    table = holdem(100, 100, hands=("KS KH", hand))

    bet(table, 100)

    assert choice(level, table) == move


def test_the_hard_bot_learns_to_call_one_who_always_goes_all_in():
    bots, random, answers = Bots(GAME), Random(0), []
    for _ in range(30):
        table = holdem(900, 900, hands=("7S 2H", "AS 8H"))
        bots.begin(table.table)
        bots.hear(bet(table, 900))
        answers.append(bots.choose("hard", table.table, 1, table.prompt(1), random))

    assert (answers[0], answers[-1]) == (Fold(), Call())


@pytest.mark.parametrize("seats", [2, 9])
def test_bots_play_a_match_to_its_end(seats):
    table = Position(GAME, seats=seats, stack=200, double_every=4)
    bots, random = Bots(GAME), Random(0)
    while not table.ranks:
        if table.result:
            table.next_round()
            bots.begin(table.table)
        for seat in table.to_move:
            level = "hard" if seat % 2 else "normal"
            move = bots.choose(level, table.table, seat, table.prompt(seat), random)
            bots.hear(table.move(seat, **to_builtins(move)))

    assert max(table.view().stacks) == 200 * seats
