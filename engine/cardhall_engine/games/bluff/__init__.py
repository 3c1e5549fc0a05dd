"""Bluff: put cards down face down, claim a rank, and hope that nobody objects."""

from cardhall_engine.game import Game
from cardhall_engine.games.bluff import bot
from cardhall_engine.games.bluff.table import BluffOptions, BluffTable
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.games.bluff.words import (
    Accept,
    Accepted,
    Broomed,
    Object,
    Objected,
    ObjectNow,
    Play,
    Played,
    YourTurn,
)
from cardhall_engine.words import Pass, Passed

__all__ = [
    "GAME",
    "Accept",
    "Accepted",
    "BluffView",
    "Broomed",
    "Object",
    "ObjectNow",
    "Objected",
    "Pass",
    "Passed",
    "Play",
    "Played",
    "YourTurn",
]

GAME = Game(
    name="bluff",
    options=BluffOptions,
    table=BluffTable,
    view=BluffView,
    moves=(Play, Pass, Object, Accept),
    events=(Played, Accepted, Passed, Objected, Broomed),
    prompts=(YourTurn, ObjectNow),
    bots={"normal": bot.normal},
)
