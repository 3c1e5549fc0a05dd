"""How the hard Spades bot bids. Its numbers were tuned in self-play."""

from math import prod

from cardhall_engine import Cards, rank_of
from cardhall_engine.games.spades.view import SpadesView
from cardhall_engine.games.spades.words import HIGHEST_BID, NIL, TRUMPS
from cardhall_engine.games.tricks.cards import SEATS, height_of, of_suit

# The tricks that an honour is worth, by the length of its suit.
_SIDE_HONOURS = {
    "A": (0, 1, 1, 0.95, 0.95, 0.9, 0.8, 0.6),
    "K": (0, 0.2, 0.7, 0.7, 0.6, 0.5, 0.3, 0.2),
    "Q": (0, 0.05, 0.15, 0.35, 0.25, 0.15, 0.1, 0),
}
_TRUMP_HONOURS = {"A": 1, "K": 0.85, "Q": 0.6, "J": 0.35, "T": 0.2}
_LONG_TRUMP = 0.75
_RUFF = 0.45
# Each trick that others bid above their share is this much less for this hand.
_RIVAL_BID = 0.15
_DARING = 0.4
_NIL_CHANCE = 0.5


def bid_for(view: SpadesView) -> int:
    assert view.seat is not None
    hand, partner = view.hand or (), view.bids[view.seat - 2]
    share = len(hand) / SEATS
    tricks = _tricks_in(hand) - _RIVAL_BID * sum(b - share for b in view.bids if b is not None)
    if partner != NIL and _nil_chance(hand) > _NIL_CHANCE + tricks / 20:
        return NIL
    return max(min(int(tricks + _DARING), HIGHEST_BID - (partner or 0), len(hand)), 1)


def _tricks_in(hand: Cards) -> float:
    trumps = of_suit(hand, TRUMPS)
    tricks = sum(_TRUMP_HONOURS.get(rank_of(card), 0) for card in trumps[-3:])
    tricks += _LONG_TRUMP * max(len(trumps) - 3, 0)
    short = 0
    for cards in (of_suit(hand, suit) for suit in "CDH"):
        short += max(3 - len(cards), 0)
        for card in cards:
            if worths := _SIDE_HONOURS.get(rank_of(card)):
                tricks += worths[min(len(cards), len(worths) - 1)]
    return tricks + _RUFF * min(short, sum(height_of(card) < 13 for card in trumps))


def _nil_chance(hand: Cards) -> float:
    """Roughly the chance to take no trick: each suit's first three leads must find a low card."""
    trumps = of_suit(hand, TRUMPS)
    chance = 0.3 ** max(len(trumps) - 3, 0)
    for guards, card in enumerate(trumps):
        chance *= 1 - (max(height_of(card) - 2 - guards, 0) / (12 - guards or 1)) ** _TRUMP_RISK
    for suit in "CDH":
        lowest = enumerate(of_suit(hand, suit)[:3])
        chance *= prod(
            1 - _SIDE_RISK * _GUARD**guards * ((height_of(card) - 2) / 12) ** 3
            for guards, card in lowest
        )
    return chance


_TRUMP_RISK = 4.0
_SIDE_RISK = 0.8
_GUARD = 0.5
