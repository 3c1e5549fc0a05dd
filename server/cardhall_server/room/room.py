"""A room: its state, and the steps that are being written to it."""

from random import Random

from msgspec import Struct

from cardhall_engine.bots import Bots
from cardhall_protocol.events import PlayerJoined, PlayerLeft, Presence, RoomClosed, RoundOver
from cardhall_server.room import stored
from cardhall_server.room.records import Pool, Record, Round, Step
from cardhall_server.room.state import RoomState, fold_of

CHECKPOINT_STEPS = 500
_RESEATING = frozenset({PlayerJoined, PlayerLeft, Presence, Pool, RoundOver, RoomClosed})


class Sealed(Struct):
    """A finished step, with what the store must hold before anyone hears of it."""

    step: Step[Record]
    data: bytes
    checkpoint: bytes | None
    ended: Round | None


class Room:
    """The caller sets `now_ms`, calls into `seating`, `rounds` or `clocks`, and takes `sealed`."""

    def __init__(self, state: RoomState, epoch: int, random: Random, now_ms: int) -> None:
        self.state = state
        self.epoch = epoch
        self.random = random
        self.now_ms = now_ms
        self.bots = Bots(state.game)
        self.sealed: list[Sealed] = []
        # Whether who is here, or what they are at, may have changed. The caller clears it.
        self.reseated = False
        self.moves = 0  # likewise
        self._draft: list[Record] = []
        self._ended: Round | None = None
        self._count_heads()

    @property
    def next_seq(self) -> int:
        return self.state.seq + 1

    def emit(self, record: Record) -> None:
        kind = type(record)
        fold_of(kind)(self.state, record, self.now_ms)
        self._draft.append(record)
        if kind in _RESEATING:
            self.reseated = True
            self._count_heads()
            if type(record) is PlayerJoined:
                self.bots.listeners.clear()  # what they had learnt was of other players
            if type(record) is RoundOver and (pool := self.state.pool):
                self._ended = Round(pool, self.state.pool_seq, self.next_seq, self.now_ms, record)

    def _count_heads(self) -> None:
        """What every move needs to know, and only a reseating changes."""
        self.players = self.state.players()
        self.has_bots = any(at and (at.bot or at.autoplay) for at in self.state.seats)

    def seal(self) -> None:
        """Make one step of all that was emitted since the last, if anything was."""
        if not self._draft:
            return
        state = self.state
        step = Step(state.seq + 1, self.epoch, self.now_ms, self.players, self._draft)
        data = stored.encode(step)
        ended, self._ended = self._ended, None
        state.advance(step)
        self._draft = []
        # A closed room's state may be the half-made one that a faulty game left.
        due = (ended is not None or step.seq % CHECKPOINT_STEPS == 0) and not state.closed
        self.sealed.append(Sealed(step, data, stored.encode(state) if due else None, ended))

    def close(self, reason: str) -> None:
        """Drop whatever is not sealed, and end the room."""
        self._draft, self._ended = [], None
        if not self.state.closed:
            self.emit(RoomClosed(reason))
            self.seal()
