"""Hearts: a trick-taking game in which hearts and the queen of spades cost points."""

from cardhall_engine import Game
from cardhall_engine.games.hearts.hard import Hard
from cardhall_engine.games.hearts.messages import CardsPassed, CardsReceived, Leads, PassCards
from cardhall_engine.games.hearts.normal import normal
from cardhall_engine.games.hearts.table import HeartsMatch, HeartsOptions, HeartsTable
from cardhall_engine.games.hearts.view import HeartsView
from cardhall_engine.games.tricks import Play, Played, TrickWon, YourTurn

__all__ = [
    "GAME",
    "CardsPassed",
    "CardsReceived",
    "HeartsView",
    "Leads",
    "PassCards",
    "Play",
    "Played",
    "TrickWon",
    "YourTurn",
]

GAME = Game(
    name="hearts",
    title="Hearts",
    rules=(
        "Keep hearts and the queen of spades out of your tricks: the lowest total wins.\n"
        "First pass three cards: to the left, in the next round to the right, then across, and "
        "then not at all.\n"
        "The 2 of clubs is led. Follow suit if you can. The highest card of the suit led takes the "
        "trick, with aces high, and leads the next.\n"
        "No heart or queen of spades goes on the first trick, and no heart is led until one of "
        "them has been played, unless you have no other card.\n"
        "A heart scores 1 and the queen 13. Whoever takes all 26 scores 0, and the others 26. The "
        "match ends when a total reaches the target, usually 100."
    ),
    options=HeartsOptions,
    match=HeartsMatch,
    table=HeartsTable,
    view=HeartsView,
    moves=(PassCards, Play),
    events=(CardsPassed, CardsReceived, Leads, Played, TrickWon),
    prompts=(YourTurn,),
    bots={"normal": normal, "hard": Hard},
)
