"""A queue of tickets, and which of its parties get a table together. It has no I/O and no clock."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cardhall_server.matchmaking.sides import Member, Sides, can_seat, seat
from cardhall_server.matchmaking.tickets import Ticket
from cardhall_server.room.rules.no_show import WAIT_MS

# How far from its own rating a party looks. That doubles as it waits, and at last has no limit.
# The times are for each seat, as a bigger table needs more arrivals to choose from.
_FIRST_RANGE, _DOUBLING_MS, _ANYONE_MS = 0.5, 400, 2000
# Of each size, so many of the parties that one page leaves over meet those of the next.
_MOST_CARRIED = 50
# One whose table had a no-show waits at most so long for those who still sit at such tables.
_GATHERING_MS = WAIT_MS + 3000


class Party(NamedTuple):
    """Players who must get one table, or one player alone. Parties sort by rating."""

    rating: float
    since_ms: int
    members: tuple[Member, ...]
    bots_ms: float  # from when all of them would play with bots
    came_ms: int  # when they were let down by a no-show; 0 if they have yet to come to a table


class Queue:
    """The seekers that one pass has read, and not yet given a table."""

    def __init__(self, sides: Sides) -> None:
        self._parties: list[Party] = []
        self._sides = sides
        self._incomplete: dict[str, list[Ticket]] = defaultdict(list)
        self._expected = 0  # those who came to tables that still wait for others

    def add(self, tickets: Iterable[Ticket]) -> None:
        """A party takes part once all its players are here."""
        for ticket in tickets:
            assert ticket.criteria is not None
            if ticket.table:
                self._expected += 1
                continue
            key = ticket.criteria.party
            self._incomplete[key].append(ticket)
            if len(self._incomplete[key]) == ticket.criteria.party_size:
                self._parties.append(_party_of(self._incomplete.pop(key)))

    def form_tables(self, now_ms: int) -> list[tuple[str, ...]]:
        """Gives each table's players by seat, with "" for a bot."""
        tables, left = form_tables(self._parties, self._sides, now_ms, self._expected)
        self._parties, counts = [], Counter[int]()
        for party in left:
            counts[len(party.members)] += 1
            if counts[len(party.members)] <= _MOST_CARRIED:
                self._parties.append(party)
        return tables


def form_tables(
    parties: list[Party], sides: Sides, now_ms: int, expected: int
) -> tuple[list[tuple[str, ...]], list[Party]]:
    """Gives the tables, and the parties that are left, the longest waiting first.

    Each party in that order takes those nearest to its rating, so none is passed over for ever.
    Those who came to a table meet each other first, and wait for the `expected` if that would fill
    one. A new guest costs nothing, so it is all that keeps a stream of no-shows from parting them.
    """
    tables: list[tuple[str, ...]] = []
    left = sorted(parties, key=lambda party: party.since_ms)

    def seat_among(willing: list[Party], with_bots: bool = False) -> list[Party]:
        candidates, seated = _Candidates(willing, sides), set[Party]()
        for party in willing:
            if party not in seated and (table := candidates.take(party, now_ms, with_bots)):
                seated.update(table)
                tables.append(seat([each.members for each in table], sides))
        return [party for party in left if party not in seated]

    left = seat_among([party for party in left if party.came_ms])
    # Strangers who never come would keep the bots away too.
    tired = [p for p in left if p.came_ms and max(p.bots_ms, p.since_ms + 2 * WAIT_MS) <= now_ms]
    left = seat_among(tired, with_bots=True)
    came = [party for party in left if party.came_ms]
    would_fill = expected + sum(len(party.members) for party in came) >= sum(map(len, sides))
    waiting = {p for p in came if expected and would_fill and now_ms < p.came_ms + _GATHERING_MS}
    left = seat_among([party for party in left if party not in waiting])
    left = seat_among([p for p in left if p.bots_ms <= now_ms and p not in waiting], with_bots=True)
    return tables, left


class _Candidates:
    """Parties by their size, and in the order of their ratings."""

    def __init__(self, parties: list[Party], sides: Sides) -> None:
        self._sides, self._seats = sides, sum(map(len, sides))
        self._by_size: dict[int, list[Party]] = defaultdict(list)
        for party in sorted(parties):
            self._by_size[len(party.members)].append(party)

    def take(self, first: Party, now_ms: int, with_bots: bool) -> tuple[Party, ...]:
        """A full table for this party; or, with bots, the fullest. Nothing if there is none."""
        # The first table that was found with parties of each set of sizes.
        tables: dict[tuple[int, ...], tuple[Party, ...]] = {(len(first.members),): (first,)}
        fullest = next(iter(tables))
        within = _range(first, self._sides, now_ms)
        for party in self._nearest(first, within) if can_seat(fullest, self._sides) else ():
            if sum(fullest) == self._seats:
                break
            for sizes, table in [*tables.items()]:
                grown = tuple(sorted((*sizes, len(party.members))))
                is_new = grown not in tables and sum(grown) <= self._seats
                if is_new and (len(party.members) == 1 or can_seat(grown, self._sides)):
                    tables[grown] = (*table, party)
                    fullest = max(fullest, grown, key=sum)
        if sum(fullest) < self._seats and not with_bots:
            return ()
        for party in tables[fullest]:
            alike = self._by_size[len(party.members)]
            del alike[bisect_left(alike, party)]
        return tables[fullest]

    def _nearest(self, first: Party, within: float) -> list[Party]:
        """Of each size only as many as could sit, so the work doesn't grow with the queue."""
        near: list[Party] = []
        for size, alike in self._by_size.items():
            most, at = (self._seats - len(first.members)) // size, bisect_left(alike, first)
            near += alike[max(at - most, 0) : at + most + 1] if most else ()
        near = [p for p in near if p is not first and abs(p.rating - first.rating) <= within]
        return sorted(near, key=lambda party: (abs(party.rating - first.rating), party.since_ms))


def _range(party: Party, sides: Sides, now_ms: int) -> float:
    waited_ms = (now_ms - party.since_ms) / sum(map(len, sides))
    if waited_ms >= _ANYONE_MS or party.bots_ms <= now_ms:
        return math.inf
    # A match moves a rating once for each opponent, so ratings lie about this much further apart.
    spread = math.sqrt(max(len(sides) - 1, 1))
    return _FIRST_RANGE * spread * math.exp2(waited_ms / _DOUBLING_MS)


def _party_of(tickets: list[Ticket]) -> Party:
    return Party(
        rating=sum(ticket.rating for ticket in tickets) / len(tickets),
        since_ms=max(ticket.since_ms for ticket in tickets),
        members=tuple((ticket.player, ticket.rating) for ticket in tickets),
        bots_ms=max(map(_bots_ms, tickets)),
        came_ms=min(ticket.came_ms for ticket in tickets),
    )


def _bots_ms(ticket: Ticket) -> float:
    after_ms = ticket.criteria.bots_after_ms if ticket.criteria else None
    return math.inf if after_ms is None else ticket.since_ms + after_ms
