"""The rules for tricks, which Hearts and Spades share."""

from collections.abc import Callable
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from cardhall_engine import (
    Card,
    Cards,
    Event,
    IllegalMove,
    MatchOptions,
    Move,
    Pause,
    Prompt,
    Seat,
    Table,
    without,
)
from cardhall_engine.games.tricks.cards import HEIGHTS, SEATS, SUITS, best_of, height_of, suit_of
from cardhall_engine.games.tricks.messages import Play, Played, TrickWon, YourTurn
from cardhall_engine.games.tricks.view import TrickView


class TrickOptions(MatchOptions, kw_only=True, frozen=True):
    """The base class for the settings of a trick-taking table, which always has four seats."""

    seats: Annotated[int, Meta(ge=SEATS, le=SEATS, description="Players at the table")] = SEATS


class Rule(NamedTuple):
    """A limit on the cards that a seat may play, unless it has no other card."""

    reason: str
    advice: str
    allows: Callable[[Card], bool]

    def narrow(self, cards: Cards) -> Cards:
        return tuple(filter(self.allows, cards)) or cards


def _follow(suit: str) -> Rule:
    cards = {card for card in HEIGHTS if suit_of(card) == suit}
    return Rule("must_follow", f"Follow suit with {SUITS[suit]}.", cards.__contains__)


_FOLLOW = {suit: _follow(suit) for suit in SUITS}


class TrickTable(Table[TrickView], kw_only=True):
    """The base class for the table of a trick-taking game, with the rules for tricks.

    A game adds what comes before the first lead, its own rules of play, and its scores.
    """

    trumps: ClassVar[str] = ""
    played: Cards = ()

    def rules(self) -> list[Rule]:
        """What limits the next card, the weightiest first."""
        return [_FOLLOW[suit_of(self.view.trick[0])]] if self.view.trick else []

    def playable(self, seat: Seat) -> Cards:
        cards = self.hands[seat]
        for rule in self.rules():
            cards = rule.narrow(cards)
        return cards

    def prompts(self) -> list[Prompt]:
        seat = self.view.turn
        if seat is None:
            return [Pause(then=[TrickWon(self._taker())])]
        cards = self.playable(seat)
        lowest = Play(min(cards, key=height_of))
        return [YourTurn(to=(seat,), moves=("play",), default=lowest, playable=cards)]

    def decide(self, seat: Seat, move: Move) -> list[Event]:
        if type(move) is not Play:
            raise IllegalMove("wrong_move", f"It is time to play a card. {self._choices(seat)}")
        cards = self.hands[seat]
        without(cards, (move.card,))
        for rule in self.rules():
            if move.card not in (cards := rule.narrow(cards)):
                raise IllegalMove(rule.reason, f"{rule.advice} {self._choices(seat)}")
        return [Played(seat, move.card)]

    def evolve(self, event: Event) -> None:
        self.view.apply(event)
        if type(event) is Played:
            self.put_down(event.seat, (event.card,))
            self.played += (event.card,)

    def is_played_out(self) -> bool:
        """Whether the last trick has been taken. A stacked deal's hands may be uneven."""
        return not self.view.trick and self.view.phase == "playing" and not all(self.hands)

    def _taker(self) -> Seat:
        leader, trick = self.view.leader, self.view.trick
        assert leader is not None
        return (leader + trick.index(best_of(trick, self.trumps))) % SEATS

    def _choices(self, seat: Seat) -> str:
        return f"You may play {' '.join(self.playable(seat))}."
