"""A room: its state, and the steps that are being written to it."""

from random import Random
from typing import NamedTuple

from cardhall_protocol.events import PlayerJoined, PlayerLeft, Presence, RoomClosed, RoundOver
from cardhall_server.room import stored
from cardhall_server.room.records import Record, Step
from cardhall_server.room.state import RoomState

CHECKPOINT_STEPS = 500
_RESEATING = frozenset({PlayerJoined, PlayerLeft, Presence, RoundOver, RoomClosed})


class Sealed(NamedTuple):
    """A finished step, with what the store must hold before anyone hears of it."""

    step: Step[Record]
    data: bytes
    checkpoint: bytes | None


class Room:
    """The caller sets `now_ms`, calls into `seating`, `rounds` or `clocks`, and takes `sealed`."""

    def __init__(self, state: RoomState, epoch: int, random: Random, now_ms: int) -> None:
        self.state = state
        self.epoch = epoch
        self.random = random
        self.now_ms = now_ms
        self.sealed: list[Sealed] = []
        # Whether who is here may have changed. The caller clears it.
        self.reseated = False
        self._draft: list[Record] = []
        self._checkpoint_due = False

    @property
    def next_seq(self) -> int:
        return self.state.seq + 1

    def emit(self, record: Record) -> None:
        self.state.apply(record, self.now_ms)
        self._draft.append(record)
        if type(record) in _RESEATING:
            self.reseated = True
            self._checkpoint_due |= type(record) is RoundOver

    def seal(self) -> None:
        """Make one step of all that was emitted since the last, if anything was."""
        if not self._draft:
            return
        state = self.state
        step = Step(state.seq + 1, self.epoch, self.now_ms, state.players(), self._draft)
        data = stored.encode(step)
        due, self._checkpoint_due = self._checkpoint_due, False
        state.advance(step)
        self._draft = []
        # A closed room's state may be the half-made one that a faulty game left.
        due = (due or step.seq % CHECKPOINT_STEPS == 0) and not state.closed
        self.sealed.append(Sealed(step, data, stored.encode(state) if due else None))

    def close(self, reason: str) -> None:
        """Drop whatever is not sealed, and end the room."""
        self._draft = []
        if not self.state.closed:
            self.emit(RoomClosed(reason))
            self.seal()
