"""Crazy Eights on a `Table`, as the released tutorial had it."""

from typing import Annotated, Literal

from msgspec import Meta

import cardhall_engine as hall
from cardhall_engine import Card, Cards, FaceUp, IllegalMove, Pass, Passed, Seat, SeenBy


class Options(hall.Options, kw_only=True, frozen=True):
    seats: Annotated[int, Meta(ge=2, le=5, description="Players at the table")] = 3

    @property
    def cards_dealt(self) -> int:
        return 5 * self.seats  # the rest is the deal's kitty


# What a player may ask for. A field named `card` or `cards` is read as cards.
class Play(hall.Move, tag="play"):
    card: Card
    suit: Literal["S", "H", "D", "C"] | None = None  # called with an eight


class Draw(hall.Move, tag="draw"):
    pass


# What happens. Every card in an event is either one seat's secret, or face up.
class Played(hall.Event, tag="played"):
    seat: Seat
    card: Annotated[Card, FaceUp]
    suit: str


class Drew(hall.Event, tag="drew"):
    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


# What everyone sees, besides `counts`, `turn` and their own hand.
class View(hall.View, kw_only=True):
    top: Annotated[Card, FaceUp]
    suit: str
    stock: int


class Table(hall.Table[View], kw_only=True):
    stock: Cards
    discards: Cards = ()
    passes: int = 0

    @classmethod
    def begin(cls, deal, options):
        top, *stock = deal.kitty
        view = View(counts=deal.counts, turn=deal.first, top=top, suit=top[1], stock=len(stock))
        return cls(view=view, hands=list(deal.hands), stock=tuple(stock))

    def prompts(self):
        seat = self.view.turn
        default, otherwise = (Draw(), "draw") if self.stock else (Pass(), "pass")
        return [hall.YourTurn(to=(seat,), moves=("play", otherwise), default=default)]

    def decide(self, seat, move):
        top, suit = self.view.top, self.view.suit
        match move:
            case Play(card):
                hall.without(self.hands[seat], (card,))  # refuses a card that is not held
                if card[0] not in ("8", top[0]) and card[1] != suit:
                    raise IllegalMove("no_match", f"Play an 8, a {top[0]}, or the suit {suit}.")
                return [Played(seat, card, move.suit if card[0] == "8" and move.suit else card[1])]
            case Draw() if self.stock:
                return [Drew(seat, self.stock[:1])]
            case Pass() if not self.stock:
                return [Passed(seat)]
        raise IllegalMove("wrong_move", "Draw while there is a stock, and pass when there is none.")

    def evolve(self, event):
        view = self.view
        if isinstance(event, Played):
            self.put_down(event.seat, (event.card,))
            self.discards += (view.top,)
            view.top, view.suit = event.card, event.suit
        elif isinstance(event, Drew):
            self.pick_up(event.seat, event.cards)
            self.stock = self.stock[1:]
            view.stock -= 1
        self.passes = self.passes + 1 if isinstance(event, Passed) else 0
        view.turn = view.after(event.seat)

    def result(self):
        counts = self.view.counts
        if 0 not in counts and self.passes < len(counts):
            return None
        winners = tuple(seat for seat, count in enumerate(counts) if count == min(counts))
        return hall.Result("won", winners, scores=tuple(-count for count in counts))


GAME = hall.Game(
    name="eights",
    title="Crazy Eights",
    rules="Match the top card's rank or suit, or draw.\nAn eight is wild, and calls a suit.",
    options=Options,
    table=Table,
    view=View,
    moves=(Play, Draw, Pass),
    events=(Played, Drew, Passed),
)
