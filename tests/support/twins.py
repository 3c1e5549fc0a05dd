"""Twins, a small game that uses every part of the kit, for tests to plant faults in."""

from typing import Annotated

from msgspec import Meta

import cardhall_engine as hall
from cardhall_engine import Card, Cards, FaceUp, IllegalMove, Seat, SeenBy

# Two of the cards are spelled like a move's tag and a field's name.
DECK = 3 * ("sun", "moon", "star", "draw", "top", "7")
TURNS = 14


class Options(hall.MatchOptions, kw_only=True, frozen=True):
    seats: Annotated[int, Meta(ge=2, le=4)] = 3


class Match(hall.Match):
    snaps: int = 0

    def hand_size(self, seat, options):
        return 3 if seat == self.seats[0] else 2

    def carry_over(self, table):
        self.snaps += sum(table.view.snaps)

    def is_over(self, options):
        return self.round >= 4


class Draw(hall.MidTurnMove, tag="draw"):
    pass


class Peek(hall.MidTurnMove, tag="peek"):
    pass


class Discard(hall.Move, tag="discard"):
    discard: Card


class Snap(hall.Move, tag="snap"):
    pass


class Drew(hall.Event, tag="drew"):
    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Peeked(hall.Event, tag="peeked"):
    seat: Seat
    seen: Annotated[Cards, SeenBy("seat")] = ()


class Discarded(hall.Event, tag="discarded"):
    seat: Seat
    card: Annotated[Card, FaceUp]


class Snapped(hall.Event, tag="snapped"):
    seat: Seat


class Left(hall.Event, tag="left"):
    seat: Seat


class Scored(hall.Event, tag="scored"):
    note: str = ""


class Chance(hall.Offer, tag="offer", kw_only=True):
    hint: str = ""


class View(hall.View, kw_only=True):
    order: tuple[Seat, ...]
    snaps: tuple[int, ...]
    earlier: int
    top: Annotated[Cards, FaceUp] = ()
    next_card: Cards = ()
    remark: str = ""


class Table(hall.Table[View], kw_only=True):
    stock: Cards
    discards: Cards = ()
    peeker: Seat | None = None
    has_drawn: bool = False
    can_snap: bool = False
    turns: int = 0
    is_scored: bool = False

    @classmethod
    def begin(cls, deal, options):
        view = View(
            counts=deal.counts,
            turn=deal.first,
            order=deal.match.seats,
            snaps=(0,) * options.seats,
            earlier=deal.match.snaps,
        )
        return cls(view=view, hands=list(deal.hands), stock=deal.kitty)

    def prompts(self):
        seat = self.view.turn
        if self.turns == TURNS:
            return [hall.Pause(then=[Scored()])]
        if not self.stock:
            return [hall.Shuffle(cards=self.discards)]
        if self.has_drawn:
            default = Discard(self.hands[seat][0])
            return [hall.YourTurn(to=(seat,), moves=("discard",), default=default)]
        moves = ("draw", "peek") if self.peeker is None else ("draw",)
        twins = tuple(s for s in self.view.order if self._can_snap(s))
        offers = [Chance(to=twins, moves=("snap",))]
        return [hall.YourTurn(to=(seat,), moves=moves, default=Draw()), *offers]

    def _can_snap(self, seat):
        return self.can_snap and self.view.top[0] in self.hands[seat]

    def decide(self, seat, move):
        is_turn = seat == self.view.turn
        match move:
            case Draw() if is_turn and not self.has_drawn:
                return [Drew(seat, self.stock[:1])]
            case Peek() if is_turn and self.peeker is None:
                return [Peeked(seat, self.stock[:1])]
            case Discard(card) if is_turn and self.has_drawn:
                hall.without(self.hands[seat], (card,))
                return [Discarded(seat, card)]
            case Snap() if self._can_snap(seat):
                return [Snapped(seat)]
        raise IllegalMove("wrong_move", "Draw, and then discard.")

    def evolve(self, event):
        view = self.view
        match event:
            case Drew(seat, cards):
                self.pick_up(seat, cards)
                self.stock = self.stock[1:]
                self.has_drawn, self.can_snap, self.peeker = True, False, None
            case Peeked(seat):
                self.peeker = seat
            case Discarded(seat, card):
                self.put_down(seat, (card,))
                self.discards += view.top
                self.has_drawn, self.can_snap, self.turns = False, True, self.turns + 1
                view.top = (card,)
                view.turn = view.order[(view.order.index(seat) + 1) % len(view.order)]
            case Snapped(seat):
                self.can_snap = False
                view.snaps = tuple(n + (s == seat) for s, n in enumerate(view.snaps))
            case hall.Shuffled(_, cards):
                self.stock, self.discards = cards, ()
            case Scored():
                self.is_scored = True

    def result(self):
        snaps = self.view.snaps
        winners = tuple(seat for seat in self.view.order if snaps[seat] == max(snaps))
        return hall.Result("won", winners, snaps) if self.is_scored else None

    def private_view_fields(self, seat):
        return {"next_card": self.stock[:1]} if seat == self.peeker else {}

    def events_on_leave(self, seat):
        return [Left(seat)]


GAME = hall.Game(
    name="twins",
    title="Twins",
    rules="Draw and discard. Snap when you hold the twin of a discard.",
    options=Options,
    match=Match,
    table=Table,
    view=View,
    moves=(Draw, Peek, Discard, Snap),
    events=(Drew, Peeked, Discarded, Snapped, Left, Scored, hall.Shuffled),
    prompts=(hall.YourTurn, Chance),
    deck=DECK,
    min_seats=2,
    reveal_after="match",
)
