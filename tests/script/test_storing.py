"""A script's table is stored as its deal and its answers, and never goes on under other rules."""

import pytest
from msgspec import ValidationError, msgpack

from cardhall_engine import Position
from cardhall_engine.script import Move, Pass, Play, any_number, game
from cardhall_engine.script.table import RulesChanged
from cardhall_engine.visibility import view_for
from support.scripts import SCRIPTS, RandomPlay


@pytest.mark.parametrize("game", SCRIPTS.values(), ids=SCRIPTS)
def test_a_stored_table_goes_on_as_it_was(game):
    play = RandomPlay(game, seed=1)
    for number, _ in enumerate(play.steps()):
        if number % 9 == 0 and not play.result:
            stored = msgpack.decode(msgpack.encode(play.table), type=game.table)

            assert stored.prompts() == play.table.prompts()
            assert view_for(stored, 0) == view_for(play.table, 0)


def version(draws=1, may_pass=False):
    runs = []

    async def rules(t):
        runs.append(t)
        t.move((await t.ask(0, map(Play, t.hands[0]))).card, t.pile("played"))
        t.draw(t.stock, t.hands[0], draws)
        await t.ask(0, [*map(Play, t.hands[0]), *[Pass()] * may_pass])

    return game(rules, seats=1, hand=2), runs


def after_one_move(game):
    position = Position(game, "AH KH", kitty="2S 3S")
    return position, position.move(0, "play", card="KH")


def test_no_move_runs_the_rules_again_from_the_start():
    game, runs = version()

    after_one_move(game)

    assert len(runs) == 1


def test_a_table_is_not_read_under_rules_that_give_other_events():
    position, _ = after_one_move(version()[0])

    with pytest.raises(ValidationError, match="the rules gave other events"):
        msgpack.decode(msgpack.encode(position.table), type=version(draws=2)[0].table)


def test_stored_events_are_not_folded_under_rules_that_give_others():
    _, events = after_one_move(version()[0])
    table = Position(version(draws=2)[0], "AH KH", kitty="2S 3S").table

    with pytest.raises(RulesChanged):
        [*map(table.evolve, events)]


def test_a_table_does_not_go_on_under_rules_that_ask_otherwise():
    (old, _), (new, _) = version(), version(may_pass=True)
    position, _ = after_one_move(old)
    stored = msgpack.encode([position.table, {0: position.prompt(0)}])

    def restore(game):
        kinds = tuple[game.table, dict[int, game.prompts[0]]]
        game.check_restored(*msgpack.decode(stored, type=kinds))

    restore(version()[0])
    with pytest.raises(RulesChanged):
        restore(new)


class Bid(Move):
    tricks: int


def bidding(*bids):
    async def rules(t):
        while True:
            await t.ask(0, map(Bid, bids))

    return game(rules, seats=1)


def test_a_stored_answer_does_not_come_to_mean_another_move():
    position, reordered = Position(bidding(1, 2)), bidding(2, 1)
    events = position.move(0, "bid", tricks=1)

    with pytest.raises(ValidationError, match="the rules gave other events"):
        msgpack.decode(msgpack.encode(position.table), type=reordered.table)
    with pytest.raises(RulesChanged):
        [*map(Position(reordered).table.evolve, events)]


def test_a_table_does_not_go_on_under_rules_whose_blanks_differ():
    position = Position(bidding(any_number(1, 5)))
    stored = msgpack.encode([position.table, {0: position.prompt(0)}])

    def restore(game):
        kinds = tuple[game.table, dict[int, game.prompts[0]]]
        game.check_restored(*msgpack.decode(stored, type=kinds))

    restore(bidding(any_number(1, 5)))
    with pytest.raises(RulesChanged):
        restore(bidding(any_number(1, 3)))
