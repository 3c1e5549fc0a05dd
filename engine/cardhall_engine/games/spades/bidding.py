"""How the hard Spades bot bids. Its numbers were tuned in self-play."""

from math import prod

from cardhall_engine import Card, Cards, rank_of
from cardhall_engine.games.spades.messages import HIGHEST_BID, NIL, TRUMPS
from cardhall_engine.games.spades.view import SpadesView
from cardhall_engine.games.tricks.cards import SEATS, height_of, of_suit

_SIDE_SUITS = "CDH"
# The tricks that an honour is worth, by the length of its suit.
_SIDE_HONOURS = {
    "A": (0, 1, 1, 0.95, 0.95, 0.9, 0.8, 0.6),
    "K": (0, 0.2, 0.7, 0.7, 0.6, 0.5, 0.3, 0.2),
    "Q": (0, 0.05, 0.15, 0.35, 0.25, 0.15, 0.1, 0),
}
_TRUMP_HONOURS = {"A": 1, "K": 0.85, "Q": 0.6, "J": 0.35, "T": 0.2}
_LONG_TRUMP = 0.4
_RUFF = 0.4
# Each trick that others bid above their share is this much less for this hand.
_RIVAL_BID = 0.15
# What is added before the tricks are rounded down.
_DARING = 0.3
# Nil is bid with a better chance than this, and the more so the more tricks it gives up.
_NIL_CHANCE = 0.47
# A side ace is this risky to a nil, and each lower card of its suit leaves a share of that.
_SIDE_RISK = 1.5
_GUARD = 0.55
_TRUMP_CURVE = 2.2
_LONG_TRUMP_RISK = 0.7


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
    for cards in (of_suit(hand, suit) for suit in _SIDE_SUITS):
        short += max(3 - len(cards), 0)
        for card in cards:
            if worths := _SIDE_HONOURS.get(rank_of(card)):
                tricks += worths[min(len(cards), len(worths) - 1)]
    return tricks + _RUFF * min(short, sum(height_of(card) < 13 for card in trumps))


def _nil_chance(hand: Cards) -> float:
    """Roughly the chance to take no trick: a suit's first three leads must each find a low card."""
    trumps = of_suit(hand, TRUMPS)
    risks = [_height(card, guards) ** _TRUMP_CURVE for guards, card in enumerate(trumps)]
    risks += [_LONG_TRUMP_RISK] * (len(trumps) - 3)
    for suit in _SIDE_SUITS:
        for guards, card in enumerate(of_suit(hand, suit)[:3]):
            risks.append(min(_SIDE_RISK * _GUARD**guards * _height(card, 0) ** 3, 1))
    return prod(1 - risk for risk in risks)


def _height(card: Card, guards: int) -> float:
    """The share of the rest of its suit that a card beats, leaving out the lower ones in hand."""
    return (height_of(card) - 2 - guards) / (12 - guards or 1)
