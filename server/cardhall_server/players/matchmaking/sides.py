"""Seating at a table that has sides: parties as partners, and the sides as even as may be."""

from collections.abc import Sequence
from functools import lru_cache

Sides = tuple[tuple[int, ...], ...]  # the seats of each
Member = tuple[str, float]  # a player and its rating


def can_seat(sizes: tuple[int, ...], sides: Sides) -> bool:
    """Whether parties of these sizes can all be partners. One too big for any side is split."""
    widest = max(map(len, sides))
    whole = sorted((size for size in sizes if 1 < size <= widest), reverse=True)
    return _fit(tuple(whole), tuple(sorted(map(len, sides))))


def seat(parties: Sequence[Sequence[Member]], sides: Sides) -> tuple[str, ...]:
    """The players by seat, with "" in a seat that is left over. `can_seat` must hold."""
    players, widest = [""] * sum(map(len, sides)), max(map(len, sides))
    units = [
        unit
        for party in parties
        for unit in ([party] if len(party) <= widest else [[member] for member in party])
    ]
    if widest > 1:
        units.sort(key=lambda unit: (-len(unit), -sum(rating for _, rating in unit)))
    # Counted from below the weakest, so that any player makes a side stronger.
    floor = min(rating for unit in units for _, rating in unit) - 1
    free, strengths = [[*side] for side in sides], [0.0] * len(sides)
    for number, unit in enumerate(units):
        later = tuple(len(other) for other in units[number + 1 :] if len(other) > 1)
        roomy = [side for side in range(len(sides)) if _has_room(free, side, len(unit), later)]
        weakest = min(roomy, key=strengths.__getitem__)
        for player, rating in unit:
            players[free[weakest].pop(0)] = player
            strengths[weakest] += rating - floor
    return tuple(players)


def _has_room(free: list[list[int]], side: int, size: int, later: tuple[int, ...]) -> bool:
    left = [len(seats) - size * (other == side) for other, seats in enumerate(free)]
    return left[side] >= 0 and _fit(later, tuple(sorted(left)))


@lru_cache(4096)
def _fit(sizes: tuple[int, ...], free: tuple[int, ...]) -> bool:
    return not sizes or any(
        _fit(sizes[1:], tuple(sorted((*free[:side], count - sizes[0], *free[side + 1 :]))))
        for side, count in enumerate(free)
        if count >= sizes[0]
    )
