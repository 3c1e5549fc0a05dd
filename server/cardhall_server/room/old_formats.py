"""Reading the steps and checkpoints that earlier releases stored. Nothing is written this way."""

from collections.abc import Container
from typing import Generic

from cardhall_server.room.records import RecordT, Step
from cardhall_server.room.state import RoomState


class StoredStep(Step[RecordT], Generic[RecordT]):
    """Release 3ba690c stored a `match_over` after the records, with its place among them."""

    match_over: tuple[int, RecordT] | None = None

    def in_order(self) -> Step[RecordT]:
        if self.match_over:
            self.records.insert(*self.match_over)
        return Step(self.seq, self.epoch, self.at_ms, self.players, self.records)


def fill_in(state: RoomState, stored: Container[str]) -> None:
    """Add what is not among the `stored` fields of a checkpoint of release bbb04d4.

    Its room is one match, which has run since the first deal.
    """
    if "match" not in stored and (pool := state.pool):
        seats = tuple(range(len(state.seats)))
        state.match = state.game.match(round=pool.round, totals=state.totals, seats=seats)
        state.match_players = pool.players
        state.match_names = dict(zip(pool.players, pool.names, strict=True))
    if "standings" not in stored and (last := state.last_round):
        state.standings = dict(zip(last.players, last.totals, strict=True))
