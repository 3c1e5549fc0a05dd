"""OpenSpiel's tree search as a player of Hearts and Spades. Each move is made in both engines.

In Hearts it is ISMCTS, which sees what its seat sees, and the normal bot passes for it. OpenSpiel's
Spades can't deal the unseen cards again, so there it is plain MCTS, which sees every hand.
"""

from importlib import import_module
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall_engine import Card, Event, Game, Move, Prompt, Seat, Table
from cardhall_engine.bots import Bots
from cardhall_engine.games.hearts import CardsPassed
from cardhall_engine.games.spades import Bid, BidMade
from cardhall_engine.games.tricks import Play, Played

LEVEL = "openspiel"
SIMULATIONS = 200

_RANKS = "23456789TJQKA"
# In the order of OpenSpiel's actions. Its bids follow the cards.
_DECKS = {
    "hearts": [rank + suit for rank in _RANKS for suit in "CDHS"],
    "spades": [rank + suit for suit in "CDHS" for rank in _RANKS],
}
_NIL = 52
# How widely it explores, which goes with the size of a game's scores.
_UCT_C = {"hearts": 10.0, "spades": 100.0}


class Players(Bots):
    """A table's bots, with one more level."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        spiel = import_module("pyspiel")
        self._rules, self._deck = spiel.load_game(game.name), _DECKS[game.name]
        self._is_hearts = game.name == "hearts"
        search = spiel.RandomRolloutEvaluator(1, 0), _UCT_C[game.name], SIMULATIONS
        if self._is_hearts:
            self._agent = spiel.ISMCTSBot(
                0, *search, -1, spiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
            )
        else:
            self._agent = spiel.MCTSBot(self._rules, *search, 100, False, 0, False)

    def begin(self, table: Table[Any]) -> None:
        super().begin(table)
        self._state = self._rules.new_initial_state()
        if self._is_hearts:
            self._state.apply_action(table.view.pass_offset)
        first = 0 if self._is_hearts else table.view.turn  # its Spades always starts at seat 0
        for cards in zip(*table.hands[first:], *table.hands[:first], strict=True):
            self._apply(*cards)

    def hear(self, events: list[Event]) -> None:
        super().hear(events)
        for event in events:
            match event:
                case CardsPassed():
                    self._apply(*event.cards)
                case Played():
                    self._apply(event.card)
                case BidMade():
                    self._state.apply_action_with_legality_check(_NIL + event.tricks)

    def choose(
        self, level: str, table: Table[Any], seat: Seat, prompt: Prompt, random: Random
    ) -> Move | None:
        if level == LEVEL and "pass_cards" in prompt.moves:
            level = "normal"  # OpenSpiel's search crashes during the pass
        if level != LEVEL:
            if not self._is_hearts and "play" in prompt.moves:
                # Its Spades never lets a seat with another suit lead a spade. Ours goes along.
                legal = tuple(self._deck[action] for action in self._state.legal_actions())
                prompt = replace(prompt, playable=legal)
            return super().choose(level, table, seat, prompt, random)
        action = self._agent.step(self._state)
        return Bid(action - _NIL) if "bid" in prompt.moves else Play(self._deck[action])

    def _apply(self, *cards: Card) -> None:
        for card in cards:
            self._state.apply_action_with_legality_check(self._deck.index(card))
