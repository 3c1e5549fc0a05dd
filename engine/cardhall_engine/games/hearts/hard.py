"""The hard Hearts bot, which weighs the points in this trick against the danger left in its hand.

Its numbers are in points, and were tuned in self-play.
"""

from math import prod
from random import Random

from cardhall_engine import Card, Cards, Move, Seat, without
from cardhall_engine.games.hearts.messages import QUEEN, PassCards, points_of
from cardhall_engine.games.hearts.view import HeartsView
from cardhall_engine.games.tricks import Play, YourTurn
from cardhall_engine.games.tricks.cards import SEATS, SUITS, beats, height_of, of_suit, suit_of
from cardhall_engine.games.tricks.counting import Counter, Odds

# What it costs to be stuck with a trick of hearts, or of another suit; and more with the queen out.
_HEART_TRICK = 2.0
_PLAIN_TRICK = 1.3
_QUEEN_OUT = 1.0
# The danger of the queen, and of a spade above it, if no low spade guards them.
_BARE_QUEEN = 10.0
_BARE_HONOUR = 3.7
# The share of a card's danger that is left by each lower card of its suit.
_GUARD = 0.6
_SPADE_GUARD = 0.67
# The share of a hand's danger that a void saves, as it lets the worst cards go.
_VOID = 0.2
# The cost of having to lead, and the gain of leading spades with no high one to lose.
_ON_LEAD = 0.4
_DRAWING_THE_QUEEN = 0.7
# If another seat has this many points and nobody else has any, it may shoot the moon.
_MOON_ALARM = 17


class Hard(Counter):
    """The bot that counts cards, and plays the one that is likely to cost least."""

    def __call__(self, view: HeartsView, prompt: YourTurn, random: Random) -> Move:
        odds = self.odds(view)
        if view.phase == "passing":
            return _pass(view.hand or (), len(prompt.default.cards), odds)
        return Play(min(prompt.playable, key=lambda card: _cost(card, view, odds)))


def _pass(hand: Cards, count: int, odds: Odds) -> PassCards:
    passed: Cards = ()
    for _ in range(count):
        kept = without(hand, passed)
        passed += (min((_danger(without(kept, (card,)), odds), card) for card in kept)[1],)
    return PassCards(passed)


def _cost(card: Card, view: HeartsView, odds: Odds) -> float:
    kept = without(view.hand or (), (card,))
    cost = _danger(kept, odds)
    if beats(card, view.trick):
        takes = prod(1 - odds.must_beat(seat, card) for seat in odds.later)
        stake = _stake(card, view, odds)
        stops_moon = max(view.points) == sum(view.points) >= _MOON_ALARM > view.points[odds.seat]
        cost += takes * (_ON_LEAD + (-min(stake, 4) if stops_moon else stake))
    if not view.trick and suit_of(card) == "S" and _is_out(QUEEN, odds):
        cost -= _DRAWING_THE_QUEEN * all(
            height_of(c) < height_of(QUEEN) for c in of_suit(view.hand or (), "S")
        )
    return cost


def _stake(card: Card, view: HeartsView, odds: Odds) -> float:
    """The points that the trick is likely to hold, if this card takes it."""
    points: float = sum(map(points_of, (*view.trick, card)))
    if not any(view.tricks):
        return points
    for seat in odds.later:
        void = odds.is_void(seat, suit_of(card))
        hearts = 1 if suit_of(card) == "H" else void * (1 - odds.is_void(seat, "H"))
        drops_queen = 1 if card in ("KS", "AS") else void
        points += hearts + points_of(QUEEN) * drops_queen * _holds_queen(seat, view, odds)
    return points


def _holds_queen(seat: Seat, view: HeartsView, odds: Odds) -> float:
    if QUEEN in view.passed and _is_out(QUEEN, odds):
        return seat == (odds.seat + view.pass_offset) % SEATS
    return odds.holds(seat, QUEEN)


def _is_out(card: Card, odds: Odds) -> bool:
    return height_of(card) in odds.out[suit_of(card)]


def _danger(hand: Cards, odds: Odds) -> float:
    """The points that a hand is likely to take in later tricks."""
    queen_out, danger, unsaved = _is_out(QUEEN, odds), 0.0, 1.0
    for suit in SUITS:
        cards, out = of_suit(hand, suit), len(odds.out[suit])
        if not out:  # nobody else can lead it
            danger += QUEEN in cards
            continue
        unsaved *= 1 - _VOID / 2 ** len(cards)
        trick = _HEART_TRICK if suit == "H" else _PLAIN_TRICK + _QUEEN_OUT * queen_out
        guarded = 1.0
        for guards, card in enumerate(cards):
            if card == QUEEN:
                danger += _BARE_QUEEN * _SPADE_GUARD ** (len(cards) - 1)
            elif card in ("KS", "AS") and queen_out:
                danger += _BARE_HONOUR * _SPADE_GUARD**guards
            height = odds.below(card) / out
            danger += trick * height * guarded
            guarded *= _GUARD + (1 - _GUARD) * height
    return danger * unsaved
