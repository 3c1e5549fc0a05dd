"""Rounds of a climbing game with no room around them."""

from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall_engine.cards import Cards, deck_of
from cardhall_engine.game import Bot, Deal, Game, Result, Table
from cardhall_engine.games import doudizhu
from cardhall_engine.messages import Move
from cardhall_engine.options import Options
from cardhall_engine.shuffle import dealt
from cardhall_engine.visibility import view_for

LANDLORD = 0


def deal(game: Game, options: Options, random: Random) -> Table[Any]:
    cards = Deal.of(_shuffled(options.deck_size, random), options)
    return game.table.begin(replace(cards, first=random.randrange(options.seats)), options)


def without_auction(hands: tuple[Cards, ...], kitty: Cards) -> Table[Any]:
    """Dou Dizhu, with the first seat as its landlord whatever it holds."""
    table = doudizhu.GAME.table.begin(Deal(hands, kitty, LANDLORD), doudizhu.GAME.options())
    make(table, doudizhu.Bid(3))
    return table


def deal_without_auction(random: Random) -> Table[Any]:
    cards = _shuffled(54, random)
    return without_auction(dealt(cards, (17, 17, 17)), cards[-3:])


def _shuffled(size: int, random: Random) -> Cards:
    return tuple(sorted(deck_of(size), key=lambda _: random.random()))


def choose(table: Table[Any], bot: Bot, random: Random) -> Move:
    move = bot(view_for(table, table.view.turn), table.prompts()[0], random)
    assert move is not None
    return move


def make(table: Table[Any], move: Move) -> None:
    for event in table.decide(table.view.turn, move):
        table.evolve(event)


def play_out(table: Table[Any], bots: Sequence[Bot], random: Random) -> Result:
    while (result := table.result()) is None:
        make(table, choose(table, bots[table.view.turn], random))
    return result
