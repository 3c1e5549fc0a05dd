"""Dou Dizhu's players: climbers who also bid, and who know that peasants win together."""

from random import Random

from cardhall_engine.cards import Cards, by_rank
from cardhall_engine.games.climbing import Play, YourTurn
from cardhall_engine.games.climbing import bot as climber
from cardhall_engine.games.doudizhu.view import DouDizhuView
from cardhall_engine.games.doudizhu.words import HIGHEST_BID, Bid
from cardhall_engine.words import Move, Pass

_HONOURS = {"R": 4, "B": 3, "2": 2, "A": 1}
_BOMB_HONOURS = 5
_HONOURS_TO_OPEN = 6


def normal(view: DouDizhuView, prompt: YourTurn, random: Random) -> Move:
    hand = view.hand or ()
    if view.landlord is None:
        points = min((_honours(hand) - _HONOURS_TO_OPEN) // 2 + 1, HIGHEST_BID)
        if view.calls.count(0) == 2 and not view.bid:  # a poor hand is more fun than no round
            points = max(points, 1)
        return Bid(points) if points > view.bid else Pass()
    move = climber.normal(view, prompt, random)
    partner_stands = view.to_beat and view.landlord not in (view.seat, view.to_beat.seat)
    goes_out = isinstance(move, Play) and len(move.cards) == len(hand)
    return Pass() if partner_stands and not goes_out else move


def _honours(hand: Cards) -> int:
    return sum(
        _HONOURS.get(rank, 0) * len(cards) + _BOMB_HONOURS * (len(cards) == 4)
        for rank, cards in by_rank(hand).items()
    )
