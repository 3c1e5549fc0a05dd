"""Playing cards at a `Position` of Hearts or Spades."""

import pytest

from cardhall_engine import IllegalMove


def play(table, cards):
    """Each card is played by the seat whose turn it is."""
    for card in cards.split():
        table.move(table.to_move[0], "play", card=card)


def refusal(table, card):
    with pytest.raises(IllegalMove) as refused:
        play(table, card)
    return str(refused.value)


def whole_suit(suit):
    return " ".join(rank + suit for rank in "23456789TJQKA")
