"""The main pot and the side pots, and how winners share one."""

from collections.abc import Iterator, Sequence

from cardhall_engine import Seat


def pots(
    paid: Sequence[int], live: Sequence[Seat], dead: int = 0
) -> Iterator[tuple[int, list[Seat]]]:
    """Each pot's chips and the seats that can win it, the main pot first.

    A seat can win from each other seat as much as it has paid itself. The last pot also has any
    chips above that, which seats that have since left may have paid. `dead` chips match
    nobody's, and are all in the main pot.
    """
    levels = sorted({paid[seat] for seat in live})
    taken = 0
    for level in levels:
        total = sum(paid) if level == levels[-1] else sum(min(chips, level) for chips in paid)
        total += dead
        if total > taken:
            yield total - taken, [seat for seat in live if paid[seat] >= level]
        taken = total


def shares(chips: int, winners: Sequence[Seat]) -> Iterator[tuple[Seat, int]]:
    """Equal shares. The first winners get an odd chip each."""
    share, odd = divmod(chips, len(winners))
    return ((seat, share + (place < odd)) for place, seat in enumerate(winners))
