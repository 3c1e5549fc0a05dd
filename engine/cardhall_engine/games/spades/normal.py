"""The normal Spades bot, which bids its high cards, wins cheaply and remembers nothing."""

from random import Random

from cardhall_engine import Card, Cards, Move, rank_of
from cardhall_engine.games.spades.messages import NIL, TRUMPS, Bid
from cardhall_engine.games.spades.view import SpadesView
from cardhall_engine.games.tricks import Play, YourTurn
from cardhall_engine.games.tricks.cards import beats, best_of, height_of, of_suit, suit_of


def normal(view: SpadesView, prompt: YourTurn, random: Random) -> Move:
    if view.phase == "bidding":
        return Bid(_tricks_in(view.hand or ()))
    return Play(_card(view, prompt.playable))


def _tricks_in(hand: Cards) -> int:
    honours = sum(rank_of(card) in "AK" for card in hand)
    return max(honours + max(len(of_suit(hand, TRUMPS)) - 3, 0), 1)


def _card(view: SpadesView, playable: Cards) -> Card:
    assert view.seat is not None
    trick, cards = view.trick, sorted(playable, key=_strength)
    winners = [card for card in cards if beats(card, trick, TRUMPS)]
    if view.bids[view.seat] == NIL:
        return max(set(cards) - set(winners), key=cards.index, default=cards[0])
    if not trick:
        return next((card for card in cards if rank_of(card) in "AK"), cards[0])
    partner_has_it = len(trick) >= 2 and best_of(trick, TRUMPS) == trick[-2]
    if not winners or (partner_has_it and view.bids[view.seat - 2] != NIL):
        return cards[0]
    is_safe = len(trick) == 3 or suit_of(winners[0]) != suit_of(trick[0])
    return winners[0] if is_safe else winners[-1]


def _strength(card: Card) -> tuple[bool, int]:
    return suit_of(card) == TRUMPS, height_of(card)
