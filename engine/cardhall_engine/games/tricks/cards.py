"""Suits, the order of the cards with aces high, and which card takes a trick."""

from collections.abc import Callable
from operator import itemgetter

from cardhall_engine import Card, Cards

SEATS = 4
SUITS = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
HEIGHTS = {rank + suit: height for suit in SUITS for height, rank in enumerate("23456789TJQKA", 2)}

height_of = HEIGHTS.__getitem__
suit_of: Callable[[Card], str] = itemgetter(1)


def best_of(trick: Cards, trumps: str = "") -> Card:
    """The highest trump, or else the highest card of the suit that was led."""
    led = suit_of(trick[0])
    return max(trick, key=lambda c: (suit_of(c) == trumps, suit_of(c) == led, height_of(c)))


def of_suit(cards: Cards, suit: str) -> list[Card]:
    """Those of the suit, lowest first."""
    return sorted((card for card in cards if suit_of(card) == suit), key=height_of)


def beats(card: Card, trick: Cards, trumps: str = "") -> bool:
    return best_of((*trick, card), trumps) == card
