"""Blackjack whose shoe lasts for the match, so the first shuffle holds the later rounds' cards."""

from dataclasses import replace

from msgspec import defstruct, structs

from cardhall_engine import Cards
from support import blackjack

_CARDS_FOR_A_ROUND = 30


class Table(blackjack.Table, kw_only=True):
    unused: Cards = ()

    @classmethod
    def begin(cls, deal, options):
        shoe = deal.match.shoe if len(deal.match.shoe) >= _CARDS_FOR_A_ROUND else deal.kitty
        shoe = tuple(card for card in shoe if card in deal.kitty)  # not those of the new hands
        table = super().begin(structs.replace(deal, kitty=shoe), options)
        table.unused = deal.kitty
        return table


def shoe_game(declared=Cards):
    """`declared` is the type of the shoe in its `Match`."""

    def carry_over(match, table):
        match.shoe = table.shoe

    fields, methods = [("shoe", declared, ())], {"carry_over": carry_over}
    match = defstruct("Match", fields, bases=(blackjack.Match,), namespace=methods, module=__name__)
    return replace(blackjack.GAME, name="shoe", match=match, table=Table)
