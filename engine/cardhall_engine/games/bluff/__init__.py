"""Bluff: a game in which players put cards face down, claim a rank, and may lie."""

from cardhall_engine.game import Game
from cardhall_engine.games.bluff.hard import Hard
from cardhall_engine.games.bluff.messages import (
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
from cardhall_engine.games.bluff.normal import normal
from cardhall_engine.games.bluff.table import BluffOptions, BluffTable
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.messages import Pass, Passed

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
    title="Bluff",
    rules=(
        "Play cards face down, say what they are, and hope that nobody doubts you.\n"
        "The leader puts down one to four cards and claims a rank. The claim may be a lie.\n"
        "Anyone may object. Then those cards are shown: a liar picks up the whole pile, and so "
        "does an objector who was wrong. Whoever was right leads.\n"
        "If all accept, the next player puts down cards under the same claim, or passes.\n"
        "When all have passed in a row, the broom sweeps the pile out of the game.\n"
        "The first to get rid of every card, and not be caught on the last, wins the round.\n"
        "At a table with ascending claims, each play claims the next rank, from ace to king and "
        "round again. Nobody passes, and the turn always moves on."
    ),
    options=BluffOptions,
    table=BluffTable,
    view=BluffView,
    moves=(Play, Pass, Object, Accept),
    events=(Played, Accepted, Passed, Objected, Broomed),
    prompts=(YourTurn, ObjectNow),
    bots={"normal": normal, "hard": Hard},
    known_to_clients=True,
)
