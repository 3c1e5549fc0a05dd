"""The 108 cards: a colour's letter and a face, such as `R7` or `G+2`, or else a wild card."""

from typing import Literal

from cardhall_engine import Card, Cards

Colour = Literal["red", "yellow", "green", "blue"]
COLOURS: dict[str, Colour] = {"R": "red", "Y": "yellow", "G": "green", "B": "blue"}
SKIP, REVERSE = "S", "R"
WILD, WILD_FOUR = "W", "W+4"
PENALTIES = {"+2": 2, "+4": 4}

_FACES = ("0", *2 * (*"123456789", SKIP, REVERSE, "+2"))
DECK: Cards = (*(letter + face for letter in COLOURS for face in _FACES), *4 * (WILD, WILD_FOUR))


def colour_of(card: Card) -> Colour | None:
    """None for a wild card."""
    return COLOURS.get(card[0])


def face_of(card: Card) -> str:
    return card[1:]


def is_number(card: Card) -> bool:
    return face_of(card).isdigit()


def points(card: Card) -> int:
    if is_number(card):
        return int(face_of(card))
    return 20 if colour_of(card) else 50


def longest_colour(hand: Cards) -> Colour:
    return max(COLOURS.values(), key=[*map(colour_of, hand)].count)
