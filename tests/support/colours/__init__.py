"""Colours on a `Table`, for tests of what the server does with own decks, offers and shuffles."""

from cardhall_engine import Game, Pass, Passed, Shuffled
from support.colours import bot
from support.colours.cards import DECK
from support.colours.messages import (
    Call,
    Called,
    Catch,
    Caught,
    Draw,
    Drew,
    JumpIn,
    Offer,
    Penalised,
    Play,
    Played,
    View,
    YourTurn,
)
from support.colours.rules import Match, Options, Table

RULES = """\
Be the first to play all your cards, by matching the top card's colour or face.
A card is a colour (R, Y, G or B) and a face. S skips the next player, and R reverses the order.
A +2 makes the next player draw two and miss a turn.
W is wild, and names a colour. So is W+4, which costs the next player four and a turn.
Play W+4 only when you hold no card of the colour in play.
Or draw a card, which you may play at once. When the stock runs out, the discards are shuffled.
If you hold the twin of a coloured card that was just played, you may jump in with it out of turn.
Call when you have one card left. If you are caught first, before the next move, you draw two.
The winner scores the others' cards: a number as it says, a wild card 50, and any other 20.
The first to reach the target wins."""

GAME = Game(
    name="colours",
    title="Colours",
    rules=RULES,
    deck=DECK,
    min_seats=2,
    options=Options,
    match=Match,
    table=Table,
    view=View,
    moves=(Play, Draw, Pass, JumpIn, Call, Catch),
    events=(Played, Drew, Passed, Penalised, Called, Caught, Shuffled),
    prompts=(YourTurn, Offer),
    bots={"normal": bot.play},
)
