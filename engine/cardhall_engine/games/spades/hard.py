"""The hard Spades bot, which weighs the chance of this trick against what a card may take later.

Its numbers are in points, and were tuned in self-play.
"""

from math import prod
from random import Random

from cardhall_engine import Card, Cards, Move, Seat
from cardhall_engine.games.spades.bidding import bid_for
from cardhall_engine.games.spades.messages import NIL, TRUMPS, Bid
from cardhall_engine.games.spades.view import SpadesView
from cardhall_engine.games.tricks import Play, YourTurn
from cardhall_engine.games.tricks.cards import SEATS, best_of, height_of, of_suit, suit_of
from cardhall_engine.games.tricks.counting import Counter, Odds

# What a trick is worth when it is needed and when it is not; and a nil, made against lost.
_TRICK, _BAG, _NIL = 16.0, -9.0, 200.0
# It plays to set the other side if they can spare no more tricks than this.
_SPARE_TO_SET = 1
# The share of a card's worth that is left by each unseen card above it.
_SIDE_FADE = 0.55
_TRUMP_FADE = 0.7
# The chances that the lowest trump, and the top card of another suit, take a trick.
_LOW_TRUMP = 0.35
_SIDE_TOP = 0.55
# How much a high card helps the partner's nil, and harms its own.
_COVER = 0.12
_OWN_NIL = 0.3
# To be short of a suit is to be near a ruff.
_SHORT = 0.05


class Hard(Counter):
    """The bot that counts cards, shuns bags, covers its partner's nil and attacks the others'."""

    def __call__(self, view: SpadesView, prompt: YourTurn, random: Random) -> Move:
        if view.phase == "bidding":
            return Bid(bid_for(view))
        odds = self.odds(view)
        return Play(max(prompt.playable, key=lambda card: _gain(card, view, odds)))


def _gain(card: Card, view: SpadesView, odds: Odds) -> float:
    me, partner = odds.seat, (odds.seat + 2) % SEATS
    nils = [s for s in range(SEATS) if view.bids[s] == NIL and not view.tricks[s]]
    chances = _chances((*view.trick, card), nils, odds)
    worth = _worth(card, view.hand or (), odds)
    gain = _trick_value(view, me) * (chances[me] + chances[partner] - worth)
    gain += _NIL * sum(-chances[seat] if seat in (me, partner) else chances[seat] for seat in nils)
    if me in nils:
        return gain + _NIL * _OWN_NIL * _height(card, view.hand or (), odds)
    return gain - _NIL * _COVER * _height(card, (), odds) * (partner in nils)


def _trick_value(view: SpadesView, seat: Seat) -> float:
    """What one more trick is worth to the seat's side."""
    left = view.counts[seat]
    ours, theirs = (
        sum(bid or 0 for bid in view.bids[side::2]) - sum(view.tricks[side::2])
        for side in (seat % 2, 1 - seat % 2)
    )
    can_set = theirs > 0 and 0 <= left - theirs <= _SPARE_TO_SET
    return _TRICK if 0 < ours <= left or can_set else _BAG


def _chances(trick: Cards, nils: list[Seat], odds: Odds) -> list[float]:
    """Each seat's chance to take a trick, to which the bot's seat has played the last card."""
    best, led = best_of(trick, TRUMPS), suit_of(trick[0])
    holder = (odds.seat + 1 - len(trick) + trick.index(best)) % SEATS
    chances = [float(seat == holder) for seat in range(SEATS)]
    for seat in odds.later:
        ruffs = odds.is_void(seat, led) * (led != TRUMPS) * _has_higher_trump(seat, best, odds)
        follows = suit_of(best) == led
        beats_best = ruffs + follows * odds.can_beat(seat, best)
        # A seat that has gone over `best` is taken to have played a card of middling height.
        beats_more = ruffs + follows * odds.can_beat(seat, best) / 2
        if seat in nils:
            beats_best = follows * odds.must_beat(seat, best)
            beats_more = beats_best / 4
        for other in range(SEATS):
            is_rival = (seat - other) % 2
            tries = seat in nils or (other not in nils if is_rival else other in nils)
            if other != seat and tries:
                lost = chances[other] * (beats_best if other == holder else beats_more)
                chances[other] -= lost
                chances[seat] += lost
    return chances


def _has_higher_trump(seat: Seat, best: Card, odds: Odds) -> float:
    return odds.can_beat(seat, best) if suit_of(best) == TRUMPS else 1 - odds.is_void(seat, TRUMPS)


def _worth(card: Card, hand: Cards, odds: Odds) -> float:
    """The chance that a card takes a later trick, if it is kept."""
    suit, tie_break = suit_of(card), height_of(card) / 1000
    if suit == TRUMPS:
        return tie_break + _LOW_TRUMP + (1 - _LOW_TRUMP) * _TRUMP_FADE ** odds.above(card)
    rivals = (odds.seat + 1) % SEATS, (odds.seat + 3) % SEATS
    unruffed = prod(1 - odds.is_void(s, suit) * (1 - odds.is_void(s, TRUMPS)) for s in rivals)
    shortness = _SHORT / len(of_suit(hand, suit))
    return tie_break + _SIDE_TOP * unruffed * _SIDE_FADE ** odds.above(card) - shortness


def _height(card: Card, guards: Cards, odds: Odds) -> float:
    """The share of its suit's unseen cards that it beats, but less if lower cards guard it."""
    suit = suit_of(card)
    lower = sum(suit_of(c) == suit and height_of(c) < height_of(card) for c in guards)
    return (odds.below(card) / (len(odds.out[suit]) or 1) + (suit == TRUMPS)) / (1 + lower / 2)
