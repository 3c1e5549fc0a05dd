"""The normal Hearts bot, which ducks when it can and remembers nothing."""

from random import Random

from cardhall_engine import Card, Cards, Move
from cardhall_engine.games.hearts.messages import QUEEN, PassCards
from cardhall_engine.games.hearts.view import HeartsView
from cardhall_engine.games.tricks import Play, YourTurn
from cardhall_engine.games.tricks.cards import SEATS, beats, height_of, suit_of

_WORST = {QUEEN: 30, "AS": 21, "KS": 20}


def normal(view: HeartsView, prompt: YourTurn, random: Random) -> Move:
    if view.phase == "passing":
        worst_first = sorted(view.hand or (), key=_danger, reverse=True)
        return PassCards(tuple(worst_first[: len(prompt.default.cards)]))
    return Play(_card(view.trick, prompt.playable))


def _card(trick: Cards, playable: Cards) -> Card:
    if trick and (losers := [card for card in playable if not beats(card, trick)]):
        return max(losers, key=_danger)
    if len(trick) == SEATS - 1:
        return max(playable, key=lambda card: (card != QUEEN, height_of(card)))
    return min(playable, key=_danger)


def _danger(card: Card) -> float:
    return _WORST.get(card) or height_of(card) + (suit_of(card) == "H") / 2
