"""Runs matches as a room does, but with no room: for `Position`, self-play and `check`."""

from copy import deepcopy
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall_engine.cards import Cards
from cardhall_engine.game import Deal, Game, Result, Table
from cardhall_engine.match import Match, hand_sizes, has_played, ranks_of
from cardhall_engine.messages import Event, Pause, Prompt, Seat, Shuffle, Shuffled
from cardhall_engine.options import Options

# More pauses and shuffles in a row, here or in one step of a room, are a game that has run away.
MOST_STEPS_WITH_NO_PLAYER = 1000


class Endless(Exception):
    """A round does not come to an end."""


class Driver:
    """One table, from deal to deal. `prompts` and `result` are as of the last step."""

    table: Table[Any]

    def __init__(self, game: Game, options: Options, random: Random) -> None:
        self.game, self.options, self.random = game, options, random
        self.prompts: list[Prompt] = []
        self.new_match(tuple(range(options.seats)))

    def new_match(self, seats: tuple[Seat, ...]) -> None:
        self.match = self.game.match(totals=(0,) * self.options.seats, seats=seats)
        self.result: Result | None = None
        self.last_winners: tuple[Seat, ...] = ()

    def next_round(self, seats: tuple[Seat, ...]) -> None:
        newcomers = tuple(seat for seat in seats if seat not in self.match.seats)
        round = self.match.round + 1
        self.match = replace(self.match, round=round, seats=seats, newcomers=newcomers)

    def has_enough_hands(self) -> bool:
        return self.game.has_enough_hands(self.match, self.options)

    def shuffled_deal(self) -> Deal:
        cards = self._shuffled(self.game.deck_for(self.options))
        return Deal.of_sizes(cards, hand_sizes(self.match, self.options))

    def begin(self, deal: Deal) -> None:
        self.deal = self.game.with_opener(deal, self.match, self.last_winners)
        self.table = self.game.begin(self.deal, self.match, self.options)
        self.result, self.prompts = None, self.table.prompts()

    def step(self, events: list[Event]) -> None:
        """Fold the events of one move, pause or shuffle, and end the round if they do."""
        for event in events:
            self.table.evolve(event)
        self.result = self.table.result()
        self.prompts = [] if self.result else self.table.prompts()
        if self.result:
            if len(self.result.scores) != self.options.seats:
                raise ValueError("a result needs a score for each seat")
            self.match = match_after(self.match, self.table, self.result)
            self.last_winners = self.result.winners

    def automatic_events(self) -> list[Event]:
        """What follows the pause or the shuffle that the table waits for, if it does."""
        match self.prompts:
            case [Pause(then=events), *_]:
                return events
            case [Shuffle(cards=cards), *_]:
                return [Shuffled(len(cards), self._shuffled(cards))]
        return []

    def settle(self) -> list[Event]:
        """Play pauses and shuffles until a seat is asked or the round ends. Gives their events."""
        played: list[Event] = []
        for _ in range(MOST_STEPS_WITH_NO_PLAYER):
            if not (events := self.automatic_events()):
                return played
            self.step(events)
            played += events
        raise Endless("The table pauses or shuffles for ever.")

    @property
    def ranks(self) -> tuple[int | None, ...] | None:
        """Each seat's, once the match is over."""
        is_last = has_played(self.match, self.options.match_rounds)
        is_over = self.result and (is_last or self.match.is_over(self.options))
        return ranks_of(self.match) if is_over else None

    @property
    def winners(self) -> tuple[Seat, ...] | None:
        """Of the match, once it is over."""
        if (ranks := self.ranks) is None:
            return None
        is_lost = self.match.is_lost(self.options, self.last_winners)
        return () if is_lost else tuple(seat for seat, rank in enumerate(ranks) if rank == 1)

    def _shuffled(self, cards: Cards) -> Cards:
        return tuple(self.random.sample(cards, len(cards)))


def match_after(match: Match, table: Table[Any], result: Result) -> Match:
    """A copy of the match, as it stands once the round at this table has ended."""
    totals = tuple(map(sum, zip(match.totals, result.scores, strict=True)))
    after = deepcopy(replace(match, totals=totals, redeals=match.redeals + table.is_redeal()))
    after.carry_over(table)
    return after
