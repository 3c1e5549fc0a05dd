"""A room: its state, and the steps that are being written to it."""

import math
from random import Random

from msgspec import Struct

from cardhall_engine.bots import Bots
from cardhall_engine.limits import MOST_STEP_BYTES
from cardhall_engine.messages import MidTurnMove, Offer, Seat
from cardhall_protocol.events import (
    MatchOver,
    PlayerJoined,
    PlayerLeft,
    Presence,
    RoomClosed,
    RoundOver,
)
from cardhall_server.room import serialization
from cardhall_server.room.faults import FAILED, StepTooLarge
from cardhall_server.room.finished import FinishedMatch, finished_match
from cardhall_server.room.records import Pool, Record, Round, Step
from cardhall_server.room.state import RoomState

CHECKPOINT_STEPS = 500
LOST = "lost"  # why a room closes of which the store has lost steps
_RESEATING = frozenset({PlayerJoined, PlayerLeft, Presence, Pool, RoundOver, MatchOver, RoomClosed})


def in_ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)


class Sealed(Struct, gc=False):
    """A finished step, with what the store must hold before anyone hears of it."""

    step: Step[Record]
    data: bytes
    is_move: bool
    checkpoint: bytes | None = None
    ended: Round | None = None
    match_over: MatchOver | None = None
    finished: FinishedMatch | None = None


class Room:
    """A room as a state machine, with no I/O and no clock.

    The caller sets `now_ms`, calls into `moves`, `seating` or `clocks`, and takes `sealed`.
    """

    def __init__(self, state: RoomState, epoch: int, random: Random, now_ms: int) -> None:
        self.state = state
        self.game = state.game
        self.turn_ms = in_ms(state.options.turn_seconds) or None
        self.object_ms = in_ms(state.options.object_seconds) or None
        self.has_offers = any(issubclass(kind, Offer) for kind in self.game.prompts)
        self.mid_turn_moves = [kind for kind in self.game.moves if issubclass(kind, MidTurnMove)]
        self.all_seats = frozenset(range(len(state.seats)))
        self.epoch = epoch
        self.random = random
        self.now_ms = now_ms
        self.bots = Bots(state.game)
        self.declined: dict[Seat, int] = {}  # the last offer that each seat's bot let go
        self.sealed: list[Sealed] = []
        # Whether the seats or the room's status may have changed. The caller clears it.
        self.reseated = False
        # The records of the next step. They are folded already.
        self.draft: list[Record] = []
        self._ended: Round | None = None
        self._match_end: tuple[MatchOver, FinishedMatch] | None = None
        self._note_seating()

    def emit(self, record: Record) -> None:
        self.state.apply(record, self.now_ms)
        self.draft.append(record)
        if type(record) in _RESEATING:
            self.reseated = True
            self._note_seating()
            if type(record) is PlayerJoined and not self.state.playing:
                self.bots.listeners.clear()  # what they had learnt was of other players
            if type(record) is RoundOver and (pool := self.state.pool):
                seqs = self.state.pool_seq, self.state.seq + 1
                self._ended = Round(pool, *seqs, self.now_ms, record, self.state.shuffles)
            if type(record) is MatchOver:
                self._match_end = record, finished_match(self.state, record, self.now_ms)

    def _note_seating(self) -> None:
        """What every move needs to know, and only a reseating changes."""
        self.players = self.state.players()
        self.has_bots = any(at and (at.bot or at.autoplay) for at in self.state.seats)

    @property
    def has_ending(self) -> bool:
        """Whether the draft ends a round or a match."""
        return bool(self._ended or self._match_end)

    def seal(self, is_move: bool = False) -> None:
        """Make one step of all that was emitted since the last, if anything was."""
        if not self.draft:
            return
        state = self.state
        seq = state.seq + 1
        step = Step(seq, self.epoch, self.now_ms, self.players, self.draft)
        sealed = Sealed(step, serialization.encode(step), is_move)
        if self._match_end:
            (sealed.match_over, sealed.finished), self._match_end = self._match_end, None
        if len(sealed.data) > MOST_STEP_BYTES:
            raise StepTooLarge
        state.seq, state.epoch, state.at_ms = seq, self.epoch, self.now_ms
        self.draft = []
        self.sealed.append(sealed)
        if self._ended or sealed.match_over or state.closed or seq % CHECKPOINT_STEPS == 0:
            sealed.ended, self._ended = self._ended, None
            # A faulty game may have left the state half made.
            if step.records != [RoomClosed(FAILED)]:
                sealed.checkpoint = serialization.encode_checkpoint(state)

    def close(self, reason: str) -> None:
        """Drop whatever is not sealed, and end the room."""
        is_open = not self.state.closed or RoomClosed in map(type, self.draft)
        self.draft, self._ended, self._match_end = [], None, None
        if reason == FAILED:
            self.state.drop_table()
        if is_open:
            self.emit(RoomClosed(reason))
            self.seal()
