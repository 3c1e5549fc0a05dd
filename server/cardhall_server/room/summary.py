"""A stored room as its history needs it. Reading it runs none of its game's code."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, msgpack

from cardhall_engine.registry import find_game
from cardhall_protocol import events, history
from cardhall_protocol.messages import Events
from cardhall_server.room import views
from cardhall_server.room.manifest import Manifest, manifest_of
from cardhall_server.room.records import Pool, Round
from cardhall_server.room.secrets import secret_from
from cardhall_server.room.serialization import decode_step_without_game
from cardhall_server.room.state.seats import PARTICIPANTS_KEPT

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
        return views.step_for(viewer, decode_step_without_game(data, self.manifest), self.code)

    def fold(self, steps: Sequence[bytes]) -> None:
        for data in [*filter(_WORTH_FOLDING.search, steps[:-1]), *steps[-1:]]:
            step = decode_step_without_game(data, self.manifest)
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


_decode_summary = msgpack.Decoder(RoomSummary).decode


def summary_of(checkpoint: bytes, steps: Sequence[bytes]) -> RoomSummary:
    summary = _decode_summary(checkpoint)
    if summary.manifest:
        summary.options = summary.manifest.default_options | summary.options
    if game := find_game(summary.game_name, summary.game_id):
        summary.manifest = manifest_of(game)
    summary.fold(steps)
    return summary
