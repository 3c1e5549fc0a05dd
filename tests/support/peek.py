"""A tiny game with all that a server must carry: secrets, an offer, a pause, an end and versions.

Each seat peeks at a card of the kitty, while the others may cheer. After a pause the last to have
peeked scores a point, and `target` points win. With `ring` there is no end, and seats may sit out.
"""

from dataclasses import replace
from typing import Annotated

from msgspec import field

from cardhall_engine import (
    Event,
    Game,
    Match,
    MatchOptions,
    Move,
    Offer,
    Pause,
    Result,
    SeenBy,
    Table,
    View,
    YourTurn,
)
from support.wire import NO_CLOCKS

# Rounds wait for `ready`, and the pause takes no time.
STILL = NO_CLOCKS | {"next_round_seconds": 0, "pause_seconds": 0}


class PeekOptions(MatchOptions, kw_only=True, frozen=True):
    seats: int = 2
    target: int = 2
    ring: bool = False


class PeekMatch(Match, kw_only=True):
    def hand_size(self, seat, options):
        return 1

    def is_over(self, options):
        return not options.ring and max(self.totals) >= options.target

    @classmethod
    def has_end(cls, options):
        return not options.ring

    @classmethod
    def allows_sitting_out(cls, options):
        return options.ring


class Peek(Move, tag="peek"):
    piles: tuple[tuple[int, ...], ...] = ()


class Cheer(Move, tag="cheer"):
    pass


class Peeked(Event, tag="peeked"):
    seat: int = 0
    card: Annotated[str, SeenBy("seat")] = field(default="", name="topCard")


class Cheered(Event, tag="cheered", omit_defaults=False):
    seats: tuple[int, ...]
    whisper: Annotated[str, SeenBy("seats")] = "..."
    for_nobody: Annotated[int, SeenBy()] = 0


class Settled(Event, tag="settled"):
    pass


class PeekTable(Table[View], kw_only=True):
    kitty: tuple[str, ...]
    to_peek: list[int]
    last: int
    settled: bool = False

    @classmethod
    def begin(cls, deal, options):
        seats = [seat for seat, hand in enumerate(deal.hands) if hand]
        view = View(counts=deal.counts, turn=seats[0])
        return cls(
            view=view, hands=list(deal.hands), kitty=deal.kitty, to_peek=seats, last=seats[-1]
        )

    def prompts(self):
        if not self.to_peek:
            return [Pause(then=[Settled()])]
        turn, *others = self.to_peek
        return [
            YourTurn(to=(turn,), moves=("peek",), default=Peek()),
            Offer(to=tuple(others), moves=("cheer",)),
        ]

    def decide(self, seat, move):
        if isinstance(move, Cheer):
            return [Cheered((seat, self.to_peek[0]), "good luck", 7)]
        return [Peeked(seat, self.kitty[seat])]

    def evolve(self, event):
        if isinstance(event, Peeked):
            self.to_peek.remove(event.seat)
        self.settled = isinstance(event, Settled)

    def result(self):
        scores = tuple(int(seat == self.last) for seat in range(len(self.hands)))
        return Result("won", (self.last,), scores) if self.settled else None


class BackwardsTable(PeekTable, kw_only=True):
    @classmethod
    def begin(cls, deal, options):
        table = super().begin(deal, options)
        table.to_peek.reverse()
        table.last = table.to_peek[-1]
        return table


GAME = Game(
    name="peek",
    title="Peek",
    rules="Peek at a card.",
    options=PeekOptions,
    table=PeekTable,
    view=View,
    match=PeekMatch,
    moves=(Peek, Cheer),
    events=(Peeked, Cheered, Settled),
    prompts=(YourTurn, Offer),
    min_seats=2,
    reveal_after="match",
)
SECOND = replace(GAME, table=BackwardsTable, version=2)
# Changes of the rules that should have had a new version.
BACKWARDS = replace(GAME, table=BackwardsTable)
WITHOUT_PEEKS = replace(GAME, events=(Cheered, Settled))


async def play_rounds(table, count):
    """The running round, and those after it. The last is left over, with nobody ready."""
    for number in range(count):
        if number:
            await deal_again(table)
        await table.play_defaults()


async def deal_again(table):
    for player in table:
        await player.do("ready", room=table.room)
    await table.catch_up()
