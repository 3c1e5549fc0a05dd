"""Blackjack for points, with a dealer who draws, and a peek at the hole card that costs one."""

from typing import Annotated

from msgspec import Meta

import cardhall_engine as hall
from cardhall_engine import Card, Cards, FaceUp, IllegalMove, Seat, SeenBy

STAKE, PEEK_PRICE, SURRENDER_PRICE = 4, 1, 2


class Options(hall.MatchOptions, kw_only=True, frozen=True):
    seats: Annotated[int, Meta(ge=1, le=4, description="Players at the table")] = 2
    hands: Annotated[int, Meta(ge=1, le=20, description="Rounds in a match")] = 5


class Match(hall.Match):
    def hand_size(self, seat, options):
        return 2

    def is_over(self, options):
        return self.round == options.hands

    @classmethod
    def allows_sitting_out(cls, options):
        return True


class Hit(hall.Move, tag="hit"):
    pass


class Stand(hall.Move, tag="stand"):
    pass


class Peek(hall.MidTurnMove, tag="peek"):
    pass


class Drew(hall.Event, tag="drew"):
    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Stood(hall.Event, tag="stood"):
    seat: Seat


class Peeked(hall.Event, tag="peeked"):
    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Surrendered(hall.Event, tag="surrendered"):
    seat: Seat


class DealerShowed(hall.Event, tag="dealer_showed"):
    card: Annotated[Card, FaceUp]


class View(hall.View, kw_only=True):
    dealer: Annotated[Cards, FaceUp]
    to_play: tuple[Seat, ...]
    peeked: tuple[Seat, ...] = ()
    surrendered: tuple[Seat, ...] = ()
    hole: Card | None = None


def value(cards):
    ranks = [hall.rank_of(card) for card in cards]
    total = sum(min("A23456789TJQK".index(rank) + 1, 10) for rank in ranks)
    return total + 10 if "A" in ranks and total <= 11 else total


class Table(hall.Table[View], kw_only=True):
    hole: Cards
    shoe: Cards

    @classmethod
    def begin(cls, deal, options):
        seats = tuple(seat for seat, hand in enumerate(deal.hands) if hand)
        view = View(counts=deal.counts, turn=seats[0], dealer=deal.kitty[:1], to_play=seats)
        return cls(view=view, hands=list(deal.hands), hole=deal.kitty[1:2], shoe=deal.kitty[2:])

    def prompts(self):
        seat = self.view.turn
        if seat is None:
            return [hall.Pause(then=[DealerShowed((self.hole + self.shoe)[0])])]
        moves = ("hit", "stand") if seat in self.view.peeked else ("hit", "stand", "peek")
        return [hall.YourTurn(to=(seat,), moves=moves, default=Stand())]

    def decide(self, seat, move):
        match move:
            case Hit():
                card = self.shoe[:1]
                is_bust = value(self.hands[seat] + card) > 21
                return [Drew(seat, card), Stood(seat)] if is_bust else [Drew(seat, card)]
            case Peek() if seat in self.view.peeked:
                raise IllegalMove("peeked", "You have seen the hole card. Hit or stand.")
            case Peek():
                return [Peeked(seat, self.hole)]
        return [Stood(seat)]

    def evolve(self, event):
        view = self.view
        match event:
            case Drew(seat, cards):
                self.pick_up(seat, cards)
                self.shoe = self.shoe[1:]
            case Peeked(seat):
                view.peeked += (seat,)
            case Stood(seat) | Surrendered(seat):
                view.surrendered += (seat,) if isinstance(event, Surrendered) else ()
                view.to_play = tuple(other for other in view.to_play if other != seat)
                view.turn = view.to_play[0] if view.to_play else None
            case DealerShowed(card):
                view.dealer += (card,)
                self.hole, self.shoe = (), self.shoe if self.hole else self.shoe[1:]

    def private_view_fields(self, seat):
        return {"hole": self.hole[0]} if self.hole and seat in self.view.peeked else {}

    def events_on_leave(self, seat):
        return [Surrendered(seat)] if seat in self.view.to_play else []

    def result(self):
        if value(self.view.dealer) < 17:
            return None
        scores = tuple(map(self._score, range(len(self.hands))))
        return hall.Result("won", tuple(s for s, score in enumerate(scores) if score > 0), scores)

    def _score(self, seat):
        own, dealer = value(self.hands[seat]), value(self.view.dealer)
        price = PEEK_PRICE * (seat in self.view.peeked)
        if seat in self.view.surrendered:
            return -SURRENDER_PRICE - price
        if not own or own == dealer <= 21:
            return -price
        return (STAKE if own <= 21 and not own < dealer <= 21 else -STAKE) - price


GAME = hall.Game(
    name="blackjack",
    title="Blackjack",
    rules="Get closer to 21 than the dealer, who draws to 17.\nA peek costs a point.",
    options=Options,
    match=Match,
    table=Table,
    view=View,
    moves=(Hit, Stand, Peek),
    events=(Drew, Stood, Peeked, Surrendered, DealerShowed),
    min_seats=1,
)
