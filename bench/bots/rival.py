"""RLCard's game and its rule-based player. Its cards are ranks with no suit, lowest first."""

from importlib import import_module
from typing import Any

from cardhall_engine.cards import Cards, rank_of
from cardhall_engine.games.climbing import Pass, Play
from cardhall_engine.games.climbing.combos import height_of
from cardhall_engine.messages import Move

PASS = "pass"


def new_game(seed: int) -> Any:
    game = import_module("rlcard.games.doudizhu").Game()
    game.np_random.seed(seed)
    return game


def rule_player(seed: int) -> Any:
    # It draws on numpy's shared generator.
    import_module("numpy.random").seed(seed)
    return import_module("rlcard.models").load("doudizhu-rule-v1").agents[0]


def deal_of(game: Any) -> tuple[tuple[Cards, ...], Cards]:
    """The hands and the kitty that it has dealt, as our cards."""
    deck = tuple(card.rank + card.suit for card in game.round.dealer.deck)
    return (deck[:17], deck[17:34], deck[34:51]), deck[51:]


def action_of(cards: Cards) -> str:
    return "".join(map(rank_of, sorted(cards, key=height_of))) or PASS


def move_of(action: str, hand: Cards) -> Move:
    if action == PASS:
        return Pass()
    cards: list[str] = []
    for rank in action:
        cards.append(next(card for card in hand if rank_of(card) == rank and card not in cards))
    return Play(tuple(cards))
