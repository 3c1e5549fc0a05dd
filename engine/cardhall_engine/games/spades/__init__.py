"""Spades: a trick-taking game of two sides, which bid for the tricks that they will take."""

from cardhall_engine import Game
from cardhall_engine.games.spades.hard import Hard
from cardhall_engine.games.spades.messages import Bid, BidMade
from cardhall_engine.games.spades.normal import normal
from cardhall_engine.games.spades.table import SpadesMatch, SpadesOptions, SpadesTable
from cardhall_engine.games.spades.view import SpadesView
from cardhall_engine.games.tricks import Play, Played, TrickWon, YourTurn

__all__ = ["GAME", "Bid", "BidMade", "Play", "Played", "SpadesView", "TrickWon", "YourTurn"]

GAME = Game(
    name="spades",
    title="Spades",
    rules=(
        "With the partner across from you, take as many tricks as the two of you bid.\n"
        "Each bids 0 to 13 tricks, and the first to bid leads. Follow suit if you can. The highest "
        "spade takes the trick, or else the highest card of the suit led, with aces high.\n"
        "No spade is led until one has been played, unless you have no other card.\n"
        "A side that takes what it bid scores 10 a trick bid, and 1 for each bag, a trick over. If "
        "not, it loses 10 a trick bid. Each tenth bag in the match costs 100.\n"
        "A bid of 0, nil, scores 100 if you take no trick, and else loses 100.\n"
        "The match ends when the totals differ, and one has reached the target, usually 500, or "
        "fallen to -200."
    ),
    options=SpadesOptions,
    match=SpadesMatch,
    table=SpadesTable,
    view=SpadesView,
    moves=(Bid, Play),
    events=(BidMade, Played, TrickWon),
    prompts=(YourTurn,),
    bots={"normal": normal, "hard": Hard},
)
