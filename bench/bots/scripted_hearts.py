"""The bots of `script_hearts` at a table of the built-in Hearts. Each move is made in both."""

from importlib import import_module
from random import Random
from typing import Any

from bots import openspiel
from cardhall_engine import Event, Game, Move, Prompt, Seat, Table
from cardhall_engine.bots import Bots
from cardhall_engine.driver import Driver
from cardhall_engine.game import Deal
from cardhall_engine.games.hearts import CardsPassed, PassCards
from cardhall_engine.games.tricks import Play, Played
from cardhall_engine.parsing import read_move

LEVELS = {"script_normal": "normal", "script_hard": "hard"}


class Players(Bots):
    """A table's bots, with two more levels. They play the rounds of one match."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        script = import_module("script_hearts").GAME
        self._twin = Driver(script, script.options(), Random(0), pauses=False)
        self._searchers = Bots(script)

    def begin(self, table: Table[Any]) -> None:
        super().begin(table)
        if self._twin.result:
            self._twin.next_round(self._twin.match.seats)
        self._twin.begin(Deal((*table.hands,)))

    def hear(self, events: list[Event]) -> None:
        super().hear(events)
        for event in events:
            match event:
                case CardsPassed():
                    self._make(event.seat, t="give", cards=[*event.cards])
                case Played():
                    self._make(event.seat, t="play", card=event.card)

    def choose(
        self, level: str, table: Table[Any], seat: Seat, prompt: Prompt, random: Random
    ) -> Move | None:
        if level not in LEVELS:
            return super().choose(level, table, seat, prompt, random)
        asked = next(each for each in self._twin.prompts if seat in each.to)
        move: Any = self._searchers.choose(LEVELS[level], self._twin.table, seat, asked, random)
        return PassCards(move.cards) if "give" in asked.moves else Play(move.card)

    def _make(self, seat: Seat, **move: Any) -> None:
        self._twin.step(self._twin.table.decide(seat, read_move(self._twin.game, move)))


class WithOpenSpiel(Players, openspiel.Players):
    """With OpenSpiel's level too."""
