"""Seating at a table that has sides: parties as partners, and the sides as even as may be."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

Sides = tuple[tuple[int, ...], ...]  # the seats of each
Member = tuple[str, float]  # a player and its rating


def can_seat(sizes: tuple[int, ...], sides: Sides) -> bool:
    """Whether parties of these sizes can all be partners.

    One that is too big for any side takes whole sides. A stranger would else have a partner who
    wants the other side to win.
    """
    widths = tuple(sorted(map(len, sides)))
    whole = sorted((size for size in sizes if size > 1), reverse=True)
    return widths[-1] == 1 or _fit(tuple(whole), widths, widths[-1])


def seat(parties: Sequence[Sequence[Member]], sides: Sides) -> tuple[str, ...]:
    """The players by seat, with "" in a seat that is left over.

    `can_seat` must hold, unless there is only one party.
    """
    players, widest = [""] * sum(map(len, sides)), max(map(len, sides))
    if widest > 1:
        parties = sorted(parties, key=lambda party: (-len(party), -sum(r for _, r in party)))
    else:
        parties = [[member] for party in parties for member in party]
    # Counted from below the weakest, so that any player makes a side stronger.
    floor = min(rating for party in parties for _, rating in party) - 1
    free, strengths = [[*side] for side in sides], [0.0] * len(sides)
    for number, party in enumerate(parties):
        later = tuple(len(other) for other in parties[number + 1 :] if len(other) > 1)
        counts = tuple(map(len, free))
        ways = [way for way, left in _ways(len(party), counts, widest) if _fit(later, left, widest)]
        weakest = min(ways, key=lambda way: strengths[way[0]], default=range(len(sides)))
        for player, rating in party:
            side = next(side for side in weakest if free[side])
            players[free[side].pop(0)] = player
            strengths[side] += rating - floor
    return tuple(players)


def _ways(
    size: int, free: tuple[int, ...], widest: int
) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The sides that a party could take, and the free seats that each way leaves, sorted."""
    sides = range(len(free))
    if size <= widest:
        for side in sides:
            if free[side] >= size:
                yield (side,), tuple(sorted(free[at] - size * (at == side) for at in sides))
        return
    # The biggest parties sit first, so a side that has a free seat is still empty.
    for count in range(2, size + 1):
        for way in combinations(filter(free.__getitem__, sides), count):
            if sum(free[side] for side in way) == size:
                yield way, tuple(sorted(free[at] * (at not in way) for at in sides))


@lru_cache(4096)
def _fit(sizes: tuple[int, ...], free: tuple[int, ...], widest: int) -> bool:
    return not sizes or any(
        _fit(sizes[1:], left, widest) for _, left in _ways(sizes[0], free, widest)
    )
