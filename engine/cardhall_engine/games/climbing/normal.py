"""The normal bot for climbing games, which plays low cards first and saves sets and bombs."""

from collections import Counter
from random import Random

from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing.combos import BOMB, combo_of, height_of
from cardhall_engine.games.climbing.hints import Stacks, plays, stacks_of
from cardhall_engine.games.climbing.messages import Play, YourTurn
from cardhall_engine.games.climbing.view import ClimbingView
from cardhall_engine.messages import Move, Pass

_NEARLY_OUT = 5


def normal(view: ClimbingView, prompt: YourTurn, random: Random) -> Move:
    hand = view.hand or ()
    stacks = stacks_of(hand)
    if prompt.to_beat is None:
        return Play(hand if combo_of(hand) else _lead(hand, stacks))
    if not prompt.hints:
        return Pass()
    if len(prompt.hints[-1]) == len(hand):
        return Play(prompt.hints[-1])
    cheapest = min(prompt.hints, key=lambda cards: _harm(cards, stacks))
    spends_a_bomb = _harm(cheapest, stacks) >= BOMB.width
    return Pass() if spends_a_bomb and min(view.counts) > _NEARLY_OUT else Play(cheapest)


def _lead(hand: Cards, stacks: Stacks) -> Cards:
    """The play that gets rid of the lowest card, and of the most others at the least harm."""
    held = [height for height, stack in enumerate(stacks) if stack]
    lowest = min(held, key=lambda height: len(stacks[height]) == BOMB.width)
    choices = [cards for cards in plays(hand, None) if lowest in map(height_of, cards)]
    return max(choices, key=lambda cards: len(cards) - 2 * _harm(cards, stacks))


def _harm(cards: Cards, stacks: Stacks) -> int:
    """A play's cost: 1 for each pair or trio that it breaks up, and more for touching a bomb."""
    return sum(
        BOMB.width if len(stacks[height]) == BOMB.width else count < len(stacks[height])
        for height, count in Counter(map(height_of, cards)).items()
    )
