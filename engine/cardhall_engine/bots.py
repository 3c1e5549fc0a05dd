"""Runs the bots of one table, for a room or for self-play."""

from random import Random
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from cardhall_engine.game import Game, Listener, Searcher, Table
from cardhall_engine.messages import Event, Move, Prompt, Seat
from cardhall_engine.move_search import legal_move
from cardhall_engine.parsing import default_of, read_move
from cardhall_engine.visibility import copy_for, view_for


class Bots:
    """The bots at one table: passes events to them and asks them for moves.

    A bot gets only what the visibility filter lets its seat see. For a level that the game has no
    bot for, `move_search` finds a legal move.
    """

    __slots__ = ("_game", "effort", "listeners")

    def __init__(self, game: Game, effort: float = 1) -> None:
        """`effort` is that of a `Searcher`."""
        self._game = game
        self.effort = effort
        self.listeners: dict[Seat, Listener] = {}

    def begin(self, table: Table[Any]) -> None:
        for seat, listener in self.listeners.items():
            listener.begin(view_for(table, seat))

    def hear(self, events: list[Event]) -> None:
        for seat, listener in self.listeners.items():
            for event in events:
                listener.hear(copy_for(event, seat))

    def choose(
        self, level: str, table: Table[Any], seat: Seat, prompt: Prompt, random: Random
    ) -> Move | None:
        """The seat's move, read as if a client had sent it; or None to let an offer go."""
        bot = self._game.bots.get(level)
        if isinstance(bot, Searcher):
            return bot.choose(table, seat, prompt, random, self.effort)
        view = view_for(table, seat)
        if bot is None:
            return legal_move(self._game, table, seat, prompt, random)
        if type(prompt.default) is dict:  # as it was stored, and a bot may give it back
            prompt = replace(prompt, default=default_of(self._game, prompt))
        if isinstance(bot, type):
            if type(self.listeners.get(seat)) is not bot:
                self.listeners[seat] = bot()
                self.listeners[seat].begin(view_for(table, seat))
            bot = self.listeners[seat]
        move = bot(view, prompt, random)
        return read_move(self._game, to_builtins(move)) if isinstance(move, Move) else move
