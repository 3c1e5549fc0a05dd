"""A script's cards, and the standard deck."""

from msgspec import Struct

from cardhall_engine.cards import JOKERS


class _Face(Struct, kw_only=True, eq=False):
    rank: str = ""
    suit: str = ""
    title: str = ""
    text: str = ""
    picture: str = ""
    colour: str = ""


class Card(_Face):
    """One card on the table. Two copies have the same `name`, but are not equal.

    A game subclasses it to add attributes. Each round has cards of its own, so a script may change
    those. `title`, `text`, `picture` and `colour` are what the page draws.
    """

    name: str

    def __repr__(self) -> str:
        return self.name


def deck(ranks: str = "23456789TJQKA", suits: str = "CDSH", jokers: int = 0) -> list[Card]:
    """The standard cards of these ranks and suits, in the order in which a hand is shown."""
    cards = [Card(rank + suit, rank=rank, suit=suit) for suit in suits for rank in ranks]
    return cards + [Card(JOKERS[number % 2]) for number in range(jokers)]
