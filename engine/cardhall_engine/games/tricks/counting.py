"""Card counting for the hard bots: what is still out, and who is likely to hold it."""

from bisect import bisect

from cardhall_engine import Card, Event, Listener, Seat
from cardhall_engine.games.tricks.cards import HEIGHTS, SEATS, SUITS, height_of, suit_of
from cardhall_engine.games.tricks.messages import Played, TrickWon
from cardhall_engine.games.tricks.view import TrickView


class Counter(Listener):
    """The base class for a bot that remembers the cards played, and who did not follow suit."""

    def begin(self, view: TrickView) -> None:
        self._gone = set(view.trick)
        self._voids: set[tuple[Seat, str]] = set()
        self._led = suit_of(view.trick[0]) if view.trick else ""

    def hear(self, event: Event) -> None:
        match event:
            case Played(seat, card):
                self._gone.add(card)
                self._led = self._led or suit_of(card)
                if suit_of(card) != self._led:
                    self._voids.add((seat, self._led))
            case TrickWon():
                self._led = ""

    def odds(self, view: TrickView) -> "Odds":
        return Odds(view, self._gone.union(view.hand or ()), self._voids)


class Odds:
    """The chances of what other seats hold, as if each unseen card were dealt on its own.

    `out` has the heights of each suit's unseen cards, rising. `later` are the seats that play to
    this trick after the bot's.
    """

    def __init__(self, view: TrickView, seen: set[Card], voids: set[tuple[Seat, str]]) -> None:
        assert view.seat is not None
        self.seat = view.seat
        self.later = [(view.seat + n) % SEATS for n in range(1, SEATS - len(view.trick))]
        self.out: dict[str, list[int]] = {suit: [] for suit in SUITS}
        for card, height in HEIGHTS.items():
            if card not in seen:
                self.out[suit_of(card)].append(height)
        self._shares = {}
        for suit in SUITS:
            room = [
                n * (s != view.seat and (s, suit) not in voids) for s, n in enumerate(view.counts)
            ]
            self._shares[suit] = [n / (sum(room) or 1) for n in room]

    def below(self, card: Card) -> int:
        """How many unseen cards of its suit are lower."""
        return bisect(self.out[suit_of(card)], height_of(card))

    def above(self, card: Card) -> int:
        return len(self.out[suit_of(card)]) - self.below(card)

    def holds(self, seat: Seat, card: Card) -> float:
        suit = suit_of(card)
        return self._shares[suit][seat] if height_of(card) in self.out[suit] else 0

    def lacks(self, seat: Seat, suit: str, count: int) -> float:
        """The chance that a seat holds none of `count` given unseen cards of a suit."""
        return (1 - self._shares[suit][seat]) ** count

    def is_void(self, seat: Seat, suit: str) -> float:
        return self.lacks(seat, suit, len(self.out[suit]))

    def can_beat(self, seat: Seat, card: Card) -> float:
        """The chance that a seat holds a higher card of its suit."""
        return 1 - self.lacks(seat, suit_of(card), self.above(card))

    def must_beat(self, seat: Seat, card: Card) -> float:
        """The chance that a seat holds higher cards of its suit, and no lower one."""
        return self.can_beat(seat, card) * self.lacks(seat, suit_of(card), self.below(card))
