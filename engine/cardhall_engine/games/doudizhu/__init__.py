"""Dou Dizhu: a climbing game of a landlord, who bid for the kitty, against two peasants."""

from cardhall_engine.game import Game
from cardhall_engine.games.climbing import Play, Played, TrickWon, YourTurn
from cardhall_engine.games.climbing.table import TRICKS
from cardhall_engine.games.doudizhu import bots
from cardhall_engine.games.doudizhu.messages import Bid, BidMade, Landlord
from cardhall_engine.games.doudizhu.table import DouDizhuOptions, DouDizhuTable
from cardhall_engine.games.doudizhu.view import DouDizhuView
from cardhall_engine.messages import Pass, Passed

__all__ = [
    "GAME",
    "Bid",
    "BidMade",
    "DouDizhuView",
    "Landlord",
    "Pass",
    "Passed",
    "Play",
    "Played",
    "TrickWon",
    "YourTurn",
]

GAME = Game(
    name="doudizhu",
    title="Dou Dizhu",
    rules=(
        "One landlord against two peasants: the first to run out of cards wins for their side.\n"
        "Bid 1, 2 or 3 points, above the last bid, or pass. The highest bidder is the landlord, "
        "takes the three cards of the kitty, and leads.\n"
        f"{TRICKS}\n"
        "The black joker ranks above the 2, and the red one above that. Together they are the "
        "rocket, which beats everything.\n"
        "Each peasant pays the landlord the bid, or is paid it. Every bomb and the rocket double "
        "it. So does a spring: the peasants never played, or the landlord played only once."
    ),
    options=DouDizhuOptions,
    table=DouDizhuTable,
    view=DouDizhuView,
    moves=(Bid, Play, Pass),
    events=(BidMade, Landlord, Played, Passed, TrickWon),
    prompts=(YourTurn,),
    bots={"normal": bots.normal, "hard": bots.hard},
    known_to_clients=True,
)
