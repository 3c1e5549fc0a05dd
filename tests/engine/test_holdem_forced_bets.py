"""Hold'em's blinds and antes, and the order of its showdown."""

from random import Random

import pytest

from cardhall_engine.games.holdem import GAME
from cardhall_engine.games.holdem.messages import PotWon, Showed
from cardhall_engine.selfplay import SelfPlay
from support.holdem import HANDS, bet, holdem

TO_THE_RIVER = "call", "call", "check", *["check"] * 6


def pots_won(events):
    return [(won.pot, won.seat, won.chips) for won in events if isinstance(won, PotWon)]


@pytest.mark.parametrize(
    ("moves", "order"),
    [
        ((*TO_THE_RIVER, "check", "check", 10, "call", "call"), [0, 1, 2]),
        ((*TO_THE_RIVER, 10, 20, "call", "call"), [2, 0, 1]),
        ((20, "call", "call", *["check"] * 9), [1, 2, 0]),
        ((100, "fold", "call"), [0, 2]),
    ],
)
def test_the_last_to_bet_on_the_last_street_shows_first(moves, order):
    events = bet(holdem(100, 100, 100), *moves)

    assert [event.seat for event in events if isinstance(event, Showed)] == order


@pytest.mark.parametrize(("out", "button", "big"), [(0, 2, 1), (1, 2, 0), (2, 1, 0)])
def test_going_heads_up_nobody_has_the_big_blind_twice_running(out, button, big):
    hands = [*HANDS[:2]]
    hands.insert(out, HANDS[2])  # the worst
    table = holdem(*(10 if seat == out else 100 for seat in range(3)), hands=hands)
    while not table.result:
        bet(table, table.prompt(table.to_move[0]).moves[1])

    table.next_round()

    assert (table.view().button, table.view().bets[big]) == (button, 10)


def test_an_ante_that_all_pay_is_in_the_pot_and_no_part_of_a_bet():
    table = holdem(100, 100, 100, ante=2)
    view = table.view()
    assert (view.pot, view.bets, view.stacks, view.ante) == (21, (0, 5, 10), (98, 93, 88), 2)
    assert (table.prompt(0).to_call, table.prompt(0).max_to) == (10, 98)

    bet(table, "fold", "fold")

    assert table.result.scores == (-2, -7, 9)


def test_one_who_has_less_than_the_ante_wins_only_that_much_of_each():
    table = holdem(3, 100, 100, ante=5)

    events = bet(table, "call", *["check"] * 7)

    assert pots_won(events) == [(0, 0, 9), (1, 1, 24)]


def test_where_all_pay_the_ante_comes_before_the_blind():
    assert holdem(100, 100, 12, ante=5).view().bets == (0, 5, 7)


def test_no_ante_is_paid_that_nobody_could_win():
    table = holdem(3, 100, ante=5)

    assert (table.result.winners, table.result.scores) == ((0,), (3, -3))


def test_the_big_blinds_ante_is_all_in_the_main_pot():
    table = holdem(4, 100, 100, ante=10, ante_by="big_blind")
    assert (table.view().bets, table.view().dead) == ((0, 5, 10), (0, 0, 10))

    events = bet(table, "call", "call", *["check"] * 7)

    assert pots_won(events) == [(0, 0, 22), (1, 1, 12)]
    assert table.result.scores == (18, 2, -20)


def test_a_short_big_blind_pays_the_blind_before_its_ante():
    view = holdem(100, 100, 12, ante=10, ante_by="big_blind").view()

    assert (view.bets, view.dead) == ((0, 5, 10), (0, 0, 2))


def test_the_ante_doubles_with_the_blinds():
    assert holdem(100, 100, round=4, double_every=3, ante=2).view().ante == 4


@pytest.mark.parametrize("ante_by", ["all", "big_blind"])
def test_bots_play_matches_with_antes_and_no_chip_is_lost(ante_by):
    options = GAME.options(seats=5, stack=90, ante=7, ante_by=ante_by, double_every=3)
    table = SelfPlay(GAME, options, ["hard", *["normal"] * 4], Random(1))
    last_big = None

    for _ in range(150):
        result = table.play_round()

        assert sum(result.scores) == 0
        assert table.table.view.stacks == tuple(90 + total for total in table.match.totals)
        assert table.match.round == 1 or table.table.big_blind != last_big
        last_big = table.table.big_blind
