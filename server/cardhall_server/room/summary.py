"""A stored room as its history needs it. Reading it runs none of its game's code."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from msgspec import Struct, convert, msgpack

from cardhall_engine.messages import Seat, tag_of
from cardhall_engine.registry import find_game
from cardhall_protocol import events, history
from cardhall_protocol.messages import Events
from cardhall_server.room import views
from cardhall_server.room.manifest import Manifest, manifest_of
from cardhall_server.room.records import Pool, RoomRecord, Round, Step
from cardhall_server.room.secrets import secret_from
from cardhall_server.room.serialization import decode_untyped_step
from cardhall_server.room.state import PARTICIPANTS_KEPT

_ROOM_RECORDS = {tag_of(kind): kind for kind in get_args(RoomRecord)}
# In a room with no manifest, these may be a game's own events, and secret ones.
_LATER_TAGS = tag_of(events.StartClock), tag_of(events.SittingOut), tag_of(events.MatchOver)
# Most steps are moves, which need not be decoded to follow who sits and which round is on.
_WORTH_FOLDING = re.compile(rb"\.pool|player_joined|round_over|match_over")


class RoomSummary(Struct, kw_only=True):
    """Those fields of a room's `State` that are the same for every game, and its manifest.

    A room that release bbb04d4 stored has no manifest, unless its game is loaded.
    """

    code: str
    opened_ms: int = 0
    game_name: str
    game_id: str = ""
    manifest: Manifest | None = None
    options: dict[str, Any]
    private: bool
    participants: tuple[str, ...]
    seed: str = ""
    seq: int
    epoch: int
    closed_reason: str = ""
    playing: bool
    pool: Pool | None
    pool_seq: int
    last_round: events.RoundOver | None = None
    last_match: events.MatchOver | None = None
    last_match_started_ms: int = 0

    @property
    def latest(self) -> Round | None:
        """The last deal and its result. Only its entry in the history says when it ended."""
        over = None if self.playing else self.last_round
        return Round(self.pool, self.pool_seq, self.seq, over=over) if self.pool else None

    @property
    def unfinished(self) -> Round | None:
        return self.latest if self.playing else None

    def round_for(self, viewer: str | None, round: Round) -> history.Round:
        number, over = round.pool.round, self.last_match
        is_revealed = self.seed and over and number <= over.last_round
        return views.round_for(
            viewer, round, secret_from(self.seed, number) if is_revealed else None
        )

    def step_for(self, viewer: str | None, data: bytes) -> Events:
        """As `views.step_for`. An event that the manifest doesn't list is left out."""
        step = self._decode(data)
        seat = step.players.index(viewer) if viewer and viewer in step.players else None
        copies = [copy for record in step.records if (copy := self._copy(record, seat))]
        return Events(room=self.code, seq=step.seq, epoch=step.epoch, events=copies)

    def fold(self, steps: Sequence[bytes]) -> None:
        for step in map(self._decode, [*filter(_WORTH_FOLDING.search, steps[:-1]), *steps[-1:]]):
            self.seq, self.epoch = step.seq, step.epoch
            for record in step.records:
                match record:
                    case Pool():
                        self.playing, self.pool, self.pool_seq = True, record, step.seq
                    case events.RoundOver():
                        self.playing, self.last_round = False, record
                    case events.MatchOver():
                        self.last_match = record
                        self.last_match_started_ms = self.pool.match_started_ms if self.pool else 0
                    case events.PlayerJoined(bot=False) if record.player not in self.participants:
                        self.participants = (*self.participants, record.player)[-PARTICIPANTS_KEPT:]

    def _decode(self, data: bytes) -> Step[Any]:
        """The room's own records get their types, and the game's stay maps."""
        step = decode_untyped_step(data)
        step.records = [*self._known(step.records)]
        return step

    def _known(self, records: list[Any]) -> Iterable[Any]:
        manifest = self.manifest
        for record in records:
            tag = record["t"]
            if manifest and manifest.has(tag):
                yield record
            elif tag in _ROOM_RECORDS and (manifest or tag not in _LATER_TAGS):
                yield convert(record, _ROOM_RECORDS[tag])

    def _copy(self, record: Any, seat: Seat | None) -> Any:
        if self.manifest and isinstance(record, dict):
            return self.manifest.copy_for(record, seat)
        return record if isinstance(record, events.RoomEvent) else views.copy_of(record, seat)


_decode_summary = msgpack.Decoder(RoomSummary).decode


def summary_of(checkpoint: bytes, steps: Sequence[bytes]) -> RoomSummary:
    summary = _decode_summary(checkpoint)
    if summary.manifest:
        summary.options = summary.manifest.default_options | summary.options
    if game := find_game(summary.game_name, summary.game_id):
        summary.manifest = manifest_of(game)
    summary.fold(steps)
    return summary
