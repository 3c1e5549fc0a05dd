"""Reading the steps and checkpoints that earlier releases stored. Nothing is written this way."""

from collections.abc import Container
from typing import Any, Generic

from cardhall_engine.messages import tag_of
from cardhall_protocol.events import MatchOver, SittingOut, StartClock
from cardhall_server.room.manifest import Manifest
from cardhall_server.room.records import RecordT, Step
from cardhall_server.room.state import RoomState

_LATER_EVENTS = {tag_of(k): {*k.__struct_fields__} for k in (MatchOver, SittingOut, StartClock)}


class StoredStep(Step[RecordT], Generic[RecordT]):
    """Release 3ba690c stored a `match_over` after the records, with its place among them."""

    match_over: tuple[int, RecordT] | None = None

    def in_order(self) -> Step[RecordT]:
        if self.match_over:
            self.records.insert(*self.match_over)
        return Step(self.seq, self.epoch, self.at_ms, self.players, self.records)


def may_be_the_games(record: dict[str, Any], manifest: Manifest | None) -> bool:
    """A game for release bbb04d4 could have secret events under tags that became the room's."""
    if (fields := _LATER_EVENTS.get(record["t"])) is None:
        return False
    has_twin = manifest is None or fields.issubset(manifest.fields.get(record["t"], ()))
    return has_twin or record.keys() != {"t", *fields}


def fill_in(state: RoomState, stored: Container[str]) -> None:
    """Add what is not among the `stored` fields of a checkpoint of release bbb04d4.

    Its room is one match, which has run since the first deal.
    """
    if "match" not in stored and (pool := state.round.pool):
        match, seats = state.match, tuple(range(state.options.seats))
        match.current = state.game.match(round=pool.round, totals=match.totals, seats=seats)
        match.players, match.names = pool.players, dict(zip(pool.players, pool.names, strict=True))
    if "standings" not in stored and (last := state.round.last):
        state.match.standings = dict(zip(last.players, last.totals, strict=True))
