"""The `normal` bot, which bets on the cards that it holds and never bluffs."""

from random import Random

from cardhall_engine import Cards, Move, rank_of
from cardhall_engine.games.holdem.messages import Call, Check, Fold, Raise, YourBet
from cardhall_engine.games.holdem.ranking import PAIR, RANKS, bits_of, strength
from cardhall_engine.games.holdem.view import HoldemView

WEAK, FAIR, GOOD, STRONG = range(4)


def normal(view: HoldemView, prompt: YourBet, random: Random) -> Move:
    assert view.hand is not None
    grade = _grade(view.hand, view.board) if view.board else _opening_grade(view.hand)
    is_raised = max(view.bets) > (0 if view.board else view.blinds[1])
    if grade == STRONG or (grade == GOOD and not is_raised):
        return raise_by(random.uniform(0.5, 1), view, prompt)
    is_cheap = prompt.to_call <= max(view.blinds[1], view.pot // 3)
    if grade == GOOD or (grade == FAIR and is_cheap):
        return stay(prompt)
    return give_up(prompt)


def raise_by(share: float, view: HoldemView, prompt: YourBet) -> Move:
    """Raise by a share of the pot, or as near to it as the rules allow."""
    if prompt.min_to is None or prompt.max_to is None:
        return stay(prompt)
    to = max(view.bets) + round(share * (view.pot + prompt.to_call))
    return Raise(min(max(to, prompt.min_to), prompt.max_to))


def stay(prompt: YourBet) -> Move:
    return Call() if prompt.to_call else Check()


def give_up(prompt: YourBet) -> Move:
    return Fold() if prompt.to_call else Check()


def _opening_grade(hand: Cards) -> int:
    low, high = min(_heights(hand)), max(_heights(hand))
    is_suited = hand[0][1] == hand[-1][1]
    if low == high:
        return STRONG if low >= 11 else GOOD if low >= 7 else FAIR
    if low >= 10:
        return STRONG if low == 13 else GOOD if high >= 13 else FAIR
    return FAIR if high >= 13 or low >= 8 or (is_suited and high - low <= 3) else WEAK


def _grade(hand: Cards, board: Cards) -> int:
    """By what the hand adds to the board."""
    kind, on_board = strength(bits_of(hand + board))[0], strength(bits_of(board))[0]
    if kind > on_board + PAIR:
        return STRONG
    if kind > on_board:
        paired = [h for h in _heights(hand) if _heights(hand + board).count(h) > 1]
        return GOOD if kind > PAIR or max(paired) >= max(_heights(board)) else FAIR
    suits = [card[1] for card in hand + board]
    draws_to_flush = len(board) < 5 and any(suits.count(card[1]) == 4 for card in hand)
    return FAIR if draws_to_flush else WEAK


def _heights(cards: Cards) -> list[int]:
    """From 2 to 14 for the ace."""
    return [RANKS.index(rank_of(card)) + 2 for card in cards]
