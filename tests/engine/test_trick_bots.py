from itertools import islice
from random import Random

import pytest

from cardhall_engine import Position, selfplay
from cardhall_engine.bots import Bots
from cardhall_engine.games import hearts, spades
from support.tricks import play


def choice(game, table, level="hard", bots=None):
    seat = table.to_move[0]
    return (bots or Bots(game)).choose(level, table.table, seat, table.prompt(seat), Random(0))


def spades_after(bids, *hands):
    table = Position(spades.GAME, *hands)
    for seat, tricks in enumerate(bids):
        table.move(seat, "bid", tricks=tricks)
    return table


@pytest.mark.parametrize(("game", "sign"), [(hearts.GAME, -1), (spades.GAME, 1)])
@pytest.mark.parametrize("levels", [("hard", "normal"), ("normal", "random")])
def test_each_level_beats_the_one_below(game, sign, levels):
    lead = 0
    for side in 1, -1:
        rounds = selfplay.rounds(game, game.options(), levels[::side] * 2, Random(0))
        for result in islice(rounds, 40):
            lead += side * (sum(result.scores[::2]) - sum(result.scores[1::2]))

    assert sign * lead > 0


@pytest.mark.parametrize("game", [hearts.GAME, spades.GAME])
@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize("hands", [("2C", "AS", "QS", "2H"), ("5D 6D", "AS", "QS KH 3C", "2H 3H")])
def test_a_bot_that_has_just_sat_down_plays_any_stacked_deal(game, level, hands):
    table = Position(game, *hands)

    while not table.result:
        move = choice(game, table, level)
        fields = {name: getattr(move, name) for name in move.__struct_fields__}
        table.move(table.to_move[0], move.__struct_config__.tag, **fields)

    assert sum(table.view().tricks) == 1


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_hearts_bot_drops_the_queen_on_the_ace(level):
    hands = "2C 5S 2D", "AC AS 3D", "3C QS 2S", "4C 3S 4D"
    table = Position(hearts.GAME, *hands, match={"round": 4})
    play(table, "2C AC 3C 4C AS")

    assert choice(hearts.GAME, table, level).card == "QS"


def test_the_hard_spades_bot_bids_nil_on_low_cards():
    table = Position(spades.GAME, "2C 3C 5C 9C 2D 4D 6D 3H 4H 7H 8H 2S 4S", "AC", "AD", "AH")

    assert choice(spades.GAME, table).tricks == 0


def test_the_hard_spades_bot_overtakes_its_partners_nil():
    table = spades_after((0, 1, 1, 1), "9C 2D", "3C 3D", "KC 2C", "4C 4D")
    play(table, "9C 3C")

    assert choice(spades.GAME, table).card == "KC"


def test_the_hard_spades_bot_leaves_a_trick_to_the_other_sides_nil():
    table = spades_after((0, 1, 1, 1), "9C 2D", "3C 3D", "4C 4D", "KC 2C")
    play(table, "9C 3C 4C")

    assert choice(spades.GAME, table).card == "2C"
