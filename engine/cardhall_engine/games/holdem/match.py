"""The options of a Hold'em table, and what lasts between its rounds: stacks, button and blinds."""

from typing import Annotated, Any

from msgspec import Meta

from cardhall_engine import Match, MatchOptions, Seat

# Every amount stays below 2**31, so that it fits the C# SDK's `int`.
MOST_CHIPS = 100_000_000
# It is more than the stacks of a full table, so a higher blind would change nothing.
HIGHEST_BLIND = 10 * MOST_CHIPS
_USUAL_DOUBLE_EVERY = 10


def _chips(description: str) -> Meta:
    return Meta(ge=1, le=MOST_CHIPS, description=description)


_DoubleEvery = Annotated[
    Annotated[int, Meta(ge=0, le=1_000_000)] | None,
    Meta(description="Rounds between doublings of the blinds; 0 for never"),
]


class HoldemOptions(MatchOptions, kw_only=True, frozen=True):
    """The settings of a Hold'em table. Unless told to, a ring table doesn't double its blinds."""

    seats: Annotated[int, Meta(ge=2, le=9, description="Players at the table")] = 6
    stack: Annotated[int, _chips("Chips that each player starts with")] = 1000
    small_blind: Annotated[int, _chips("The small blind")] = 5
    big_blind: Annotated[int, _chips("The big blind")] = 10
    double_every: _DoubleEvery = None
    ring: Annotated[bool, Meta(description="No end: people come and go between rounds")] = False

    def __post_init__(self) -> None:
        if self.small_blind > self.big_blind:
            raise ValueError(
                f"`small_blind` ({self.small_blind}) can't be over `big_blind` ({self.big_blind})"
            )
        # The other two would let anyone stop the game of all who stay.
        if self.ring and self.on_leave != "bot":
            raise ValueError('At a `ring` table a leaver folds, so `on_leave` must be "bot"')

    def blinds(self, round: int) -> tuple[int, int]:
        usual = 0 if self.ring else _USUAL_DOUBLE_EVERY
        every = usual if self.double_every is None else self.double_every
        doublings = min((round - 1) // every, HIGHEST_BLIND.bit_length()) if every else 0
        small, big = self.small_blind << doublings, self.big_blind << doublings
        return min(small, HIGHEST_BLIND), min(big, HIGHEST_BLIND)


class HoldemMatch(Match, kw_only=True):
    """A match of Hold'em, in which a seat's total is what it has won or lost of its first stack.

    `button` is that of the last round. `went_out` has, for each seat that has played, the round
    in which it lost its last chip, or 0.
    """

    button: Seat = -1
    went_out: dict[Seat, int] = {}

    def stack(self, seat: Seat, options: HoldemOptions) -> int:
        return options.stack + self.totals[seat] if seat in self.seats else 0

    def hand_size(self, seat: Seat, options: HoldemOptions) -> int:
        return 2 if self.stack(seat, options) else 0

    def carry_over(self, table: Any) -> None:
        self.button = table.view.button
        for seat in self.seats:
            if table.view.stacks[seat]:
                self.went_out[seat] = 0
            elif table.hands[seat]:
                self.went_out[seat] = self.round

    def is_over(self, options: HoldemOptions) -> bool:
        # With `match_rounds`, nobody new is dealt in, even at a ring table.
        is_closed = not options.ring or options.match_rounds > 0
        return is_closed and [*self.went_out.values()].count(0) < 2

    def standing(self, seat: Seat) -> tuple[int, int]:
        return self.totals[seat], self.went_out.get(seat, 0)

    @classmethod
    def has_end(cls, options: HoldemOptions) -> bool:
        return not options.ring

    @classmethod
    def allows_sitting_out(cls, options: HoldemOptions) -> bool:
        return options.ring
