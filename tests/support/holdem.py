"""Hands of Hold'em with chosen cards and stacks, for the tests of its rules and its bots."""

from cardhall_engine import Position
from cardhall_engine.games.holdem import GAME

# From the best to the worst, on this board.
HANDS = "AS AH", "KS KH", "QS QH", "JS JH"
BOARD = "2C 7D 9C 3D 4S"


def holdem(*stacks, board=BOARD, hands=HANDS, round=1, **options):
    """Seat 0 has the button, and the blinds are 5 and 10."""
    hands = [hand if chips else "" for hand, chips in zip(hands, stacks, strict=False)]
    match = {"totals": tuple(chips - 100 for chips in stacks), "round": round}
    return Position(GAME, *hands, kitty=board, match=match, stack=100, **options)


def bet(table, *moves):
    """Each is made by the seat whose turn it is. A number is a raise to that."""
    events = []
    for move in moves:
        fields = {"t": move} if isinstance(move, str) else {"t": "raise", "to": move}
        events += table.move(table.to_move[0], **fields)
    return events
