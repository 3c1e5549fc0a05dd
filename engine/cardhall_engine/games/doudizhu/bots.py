"""The Dou Dizhu bots, which add bidding and the peasants' teamwork to the climbing bots."""

from random import Random

from cardhall_engine.cards import Cards, by_rank, deck_of
from cardhall_engine.games.climbing import Play, YourTurn
from cardhall_engine.games.climbing import normal as climber
from cardhall_engine.games.climbing.hard import Situation, best_move, weights
from cardhall_engine.games.climbing.hard.planning import Planner, tally_of
from cardhall_engine.games.doudizhu.messages import HIGHEST_BID, Bid
from cardhall_engine.games.doudizhu.view import DouDizhuView
from cardhall_engine.messages import Move, Pass

_HONOURS = {"R": 4, "B": 3, "2": 2, "A": 1}
_BOMB_HONOURS = 5
_HONOURS_TO_OPEN = 6

_DECK = tally_of(deck_of(54))
# With a plan of this worth, a landlord wins about 45%, 60% and 75% of rounds among hard bots.
_WORTH_TO_BID = (-1.5, -0.5, 0.5)


def normal(view: DouDizhuView, prompt: YourTurn, random: Random) -> Move:
    hand = view.hand or ()
    if view.landlord is None:
        return _call(view, (_honours(hand) - _HONOURS_TO_OPEN) // 2 + 1)
    move = climber.normal(view, prompt, random)
    partner_stands = view.to_beat and view.landlord not in (view.seat, view.to_beat.seat)
    goes_out = isinstance(move, Play) and len(move.cards) == len(hand)
    return Pass() if partner_stands and not goes_out else move


def hard(view: DouDizhuView, prompt: YourTurn, random: Random) -> Move:
    if view.landlord is None:
        worth = Planner(tally_of(view.hand or ())).whole.worth
        return _call(view, sum(worth >= needed for needed in _WORTH_TO_BID))
    return best_move(situation_of(view), weights.DOUDIZHU) if prompt.hints else Pass()


def situation_of(view: DouDizhuView) -> Situation:
    peasants = [seat for seat in range(len(view.counts)) if seat != view.landlord]
    if view.seat not in peasants:
        return Situation(view, _DECK)
    return Situation(view, _DECK, partner=next(seat for seat in peasants if seat != view.seat))


def _call(view: DouDizhuView, points: int) -> Move:
    if view.calls.count(0) == 2 and not view.bid:  # a poor hand is more fun than no round
        points = max(points, 1)
    return Bid(min(points, HIGHEST_BID)) if points > view.bid else Pass()


def _honours(hand: Cards) -> int:
    return sum(
        _HONOURS.get(rank, 0) * len(cards) + _BOMB_HONOURS * (len(cards) == 4)
        for rank, cards in by_rank(hand).items()
    )
