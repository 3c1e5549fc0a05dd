"""The move and the events of the pass in Hearts, and what the cards score."""

from typing import Annotated

from cardhall_engine import Card, Cards, Event, Move, Seat, SeenBy
from cardhall_engine.games.tricks.cards import suit_of

QUEEN = "QS"
ALL_POINTS = 26


def points_of(card: Card) -> int:
    return 13 if card == QUEEN else int(suit_of(card) == "H")


class PassCards(Move, tag="pass_cards"):
    """The move that passes three cards to another seat."""

    cards: Cards


class CardsPassed(Event, tag="cards_passed"):
    """The event that a seat put down the cards that it passes."""

    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class CardsReceived(Event, tag="cards_received"):
    """The event that a seat picked up the cards that were passed to it."""

    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Leads(Event, tag="leads"):
    """The event that the pass is over, and a seat has the 2 of clubs to lead."""

    seat: Seat
