"""The rules of Colours: its options, its match and its round."""

from typing import Annotated, Self

from msgspec import Meta

import cardhall_engine as hall
from cardhall_engine import Card, Cards, IllegalMove, Pass, Passed, Seat, Shuffled, without
from support.colours import cards
from support.colours.cards import Colour, colour_of, face_of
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

CAUGHT_PENALTY = 2


class Options(hall.MatchOptions, kw_only=True, frozen=True):
    """The settings of a table."""

    seats: Annotated[int, Meta(ge=2, le=10, description="Players at the table")] = 4
    target: Annotated[int, Meta(ge=1, le=10_000, description="Points that win the match")] = 500


class Match(hall.Match):
    """Rounds of seven cards each, until a total reaches the target."""

    def hand_size(self, seat: Seat, options: Options) -> int:
        return 7

    def is_over(self, options: Options) -> bool:
        return max(self.totals) >= options.target


class Table(hall.Table[View], kw_only=True):
    """One round. `drawn` is the card drawn in this turn; `penalty` is a seat and what it owes."""

    stock: Cards
    discards: Cards = ()
    drawn: Cards = ()
    penalty: tuple[Seat, int] | None = None
    just_played: bool = False

    @classmethod
    def opener(cls, deal: hall.Deal, round: int, last_winners: tuple[Seat, ...]) -> Seat:
        seats = _seats_in(deal)
        return seats[(round - 1) % len(seats)]

    @classmethod
    def begin(cls, deal: hall.Deal, options: Options) -> Self:
        top = next(filter(cards.is_number, deal.kitty))
        stock = without(deal.kitty, (top,))
        view = View(
            counts=deal.counts,
            turn=deal.first,
            top=top,
            colour=cards.COLOURS[top[0]],
            stock=len(stock),
            order=_seats_in(deal),
        )
        return cls(view=view, hands=list(deal.hands), stock=stock)

    def prompts(self) -> list[hall.Prompt]:
        needed = self.penalty[1] if self.penalty else 1
        if len(self.stock) < needed and self.discards:
            return [hall.Shuffle(cards=self.discards)]
        if self.penalty:
            taken = self.stock[:needed]
            return [hall.Pause(then=[Penalised(self.penalty[0], len(taken), taken)], length=0)]
        offered = ((seat, self._offered(seat)) for seat in self.view.order)
        offers = [Offer(to=(s,), moves=moves, top=self.view.top) for s, moves in offered if moves]
        return [self._turn(), *offers]

    def decide(self, seat: Seat, move: hall.Move) -> list[hall.Event]:
        view, offered = self.view, self._offered(seat)
        allowed = (*self._turn().moves, *offered) if seat == view.turn else offered
        match move:
            case Play(card, colour, call) if "play" in allowed:
                return self._with_call(self._play(seat, card, colour), call)
            case Draw() if "draw" in allowed:
                return [Drew(seat, self.stock[:1])]
            case Pass() if "pass" in allowed:
                return [Passed(seat)]
            case JumpIn(card, call) if "jump_in" in allowed:
                if card != view.top:
                    raise IllegalMove("not_the_twin", f"Only {view.top} can jump in now.")
                return self._with_call(Played(seat, card, view.colour, jumped_in=True), call)
            case Call() if "call" in allowed:
                return [Called(seat)]
            case Catch() if "catch" in allowed and view.uncalled is not None:
                return [Caught(view.uncalled, by=seat)]
        raise IllegalMove("wrong_move", f"Now you may {' or '.join(allowed)}.")

    def evolve(self, event: hall.Event) -> None:
        view = self.view
        match event:
            case Played(seat, card, colour):
                self.put_down(seat, (card,))
                self.discards += (view.top,)
                self.drawn, self.just_played = (), True
                view.top, view.colour = card, colour
                view.uncalled = seat if view.counts[seat] == 1 else None
                self._take_effect(seat, face_of(card))
            case Drew(seat, drawn):
                self._draw(seat, drawn)
                self.drawn, self.just_played, view.uncalled = drawn, False, None
            case Passed(seat):
                self.drawn, self.just_played, view.uncalled = (), False, None
                view.turn = view.after(seat)
            case Penalised(seat, _, drawn):
                self._draw(seat, drawn)
                self.penalty = None
            case Called():
                view.uncalled = None
            case Caught(seat):
                view.uncalled, self.penalty = None, (seat, CAUGHT_PENALTY)
            case Shuffled(_, shuffled):
                self.stock, self.discards = self.stock + shuffled, ()
        view.stock = len(self.stock)

    def result(self) -> hall.Result | None:
        winners = tuple(seat for seat in self.view.order if not self.hands[seat])
        if not winners or self.penalty:
            return None
        score = sum(cards.points(card) for hand in self.hands for card in hand)
        scores = tuple(score if seat in winners else 0 for seat in range(len(self.hands)))
        return hall.Result("won", winners, scores)

    def _turn(self) -> YourTurn:
        seat = self.view.turn
        assert seat is not None
        playable = self._playable(seat)
        can_draw = self.stock and not self.drawn
        default: hall.Move = Draw() if can_draw else Pass()
        if playable:
            colour = None if colour_of(playable[0]) else cards.longest_colour(self.hands[seat])
            default = Play(playable[0], colour)
        moves = "play", "draw" if can_draw else "pass"
        return YourTurn(to=(seat,), moves=moves, default=default, playable=playable)

    def _offered(self, seat: Seat) -> tuple[str, ...]:
        view = self.view
        has_twin = self.just_played and colour_of(view.top) and view.top in self.hands[seat]
        moves = ("jump_in",) if has_twin and seat != view.turn else ()
        if view.uncalled is None:
            return moves
        return *moves, "call" if seat == view.uncalled else "catch"

    def _playable(self, seat: Seat) -> Cards:
        view, hand = self.view, self.hands[seat]

        def fits(card: Card) -> bool:
            if card == cards.WILD_FOUR:
                return view.colour not in map(colour_of, hand)
            return colour_of(card) in (view.colour, None) or face_of(card) == face_of(view.top)

        return tuple(filter(fits, dict.fromkeys(self.drawn or hand)))

    def _play(self, seat: Seat, card: Card, named: Colour | None) -> Played:
        without(self.hands[seat], (card,))
        turn = self._turn()
        if card not in turn.playable:
            plays = f"Play {' or '.join(turn.playable)}, or" if turn.playable else "You must"
            raise IllegalMove("no_match", f"{card} can't be played now. {plays} {turn.moves[-1]}.")
        colour = colour_of(card) or named
        if colour is None:
            raise IllegalMove("no_colour", "Name a `colour`: red, yellow, green or blue.")
        return Played(seat, card, colour)

    def _with_call(self, played: Played, call: bool) -> list[hall.Event]:
        leaves_one = len(self.hands[played.seat]) == 2
        return [played, Called(played.seat)] if call and leaves_one else [played]

    def _take_effect(self, seat: Seat, face: str) -> None:
        view = self.view
        if face == cards.REVERSE:
            view.order = view.order[::-1]
        following = view.after(seat)
        if face in cards.PENALTIES:
            self.penalty = following, cards.PENALTIES[face]
        skips = face == cards.SKIP or (face == cards.REVERSE and len(view.order) == 2)
        view.turn = view.after(following) if skips or self.penalty else following

    def _draw(self, seat: Seat, drawn: Cards) -> None:
        self.pick_up(seat, drawn)
        self.stock = self.stock[len(drawn) :]


def _seats_in(deal: hall.Deal) -> tuple[Seat, ...]:
    return tuple(seat for seat, hand in enumerate(deal.hands) if hand)
