"""The steps of a round, as `check` records them to tell them and to play them again."""

from typing import NamedTuple

from cardhall_engine.checking.fault import as_text
from cardhall_engine.messages import Event, Move, Seat


class Step(NamedTuple):
    """A seat's move; with no move, its player's leaving; with no seat, a pause or a shuffle."""

    seat: Seat | None
    move: Move | None
    events: list[Event]

    def __str__(self) -> str:
        cause = f"seat {self.seat}: {as_text(self.move) if self.move else 'leaves'}"
        events = "; ".join(map(as_text, self.events))
        return f"{'no player' if self.seat is None else cause} -> {events}"
