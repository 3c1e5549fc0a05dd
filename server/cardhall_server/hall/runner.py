"""Runs one room: gives it the time, commits its steps, and then lets its members hear them."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Protocol

from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Message
from cardhall_server.hall.audience import Audience
from cardhall_server.hall.commits import Commits, Write
from cardhall_server.hall.listings import listing_of, says_more
from cardhall_server.hall.outbox import Action, Asker, Outbox
from cardhall_server.lease import Lease
from cardhall_server.logs import log_fault
from cardhall_server.room import clocks, stored
from cardhall_server.room.records import Round
from cardhall_server.room.room import Room
from cardhall_server.room.state import RoomState
from cardhall_server.store.base import Ending, Listing
from cardhall_server.webhook import result_of
from cardhall_server.world import World

_STALL_SECONDS = 0.2


class Keeper(Protocol):
    """What a runner tells the one who keeps it."""

    def reseated(self) -> None:
        """Someone has come or gone, or the room has closed."""

    def lost_track(self) -> None:
        """The room in memory may not be the room in the store."""


class Runner:
    """The room runs ahead of the store; the outbox keeps everyone else from knowing."""

    def __init__(
        self, world: World, lease: Lease, commits: Commits, room: Room, keeper: Keeper
    ) -> None:
        self._world = world
        self._lease = lease
        self._commits = commits
        self._keeper = keeper
        self._outbox = Outbox(world)
        self._write: Write | None = None
        self.listed: Listing | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = 0
        self.audience = Audience(
            room.state.code, room.state.game, world.store.journal, world.settings.hold_ms
        )
        self.start(room)

    @property
    def state(self) -> RoomState:
        return self.room.state

    def start(self, room: Room) -> None:
        self.room = room
        self.running = True
        self._started_ms = room.now_ms
        self._outbox.release(room.state.seq)

    def stop(self) -> None:
        self.running = False
        self._write = None
        self._outbox.abandon()
        self.cancel_timer()

    def act(self, action: Callable[[], None], asker: Asker | None = None) -> None:
        """Run `action` on the room. Whatever goes wrong in it goes no further than this room."""
        self.room.now_ms = self._world.now_ms()
        if not self.running:
            if asker:
                asker.say_unavailable()
            return
        if not self._lease.holds(self.room.now_ms):
            # Nothing more is said from memory. The reply still takes its turn, though.
            if asker:
                self._outbox.add(self.state.seq, asker.say_unavailable, asker)
            return
        try:
            action()
        except Refused as refusal:
            assert asker is not None
            self.afterwards(partial(asker.refuse, refusal), asker)
        except Exception as error:
            log_fault("room_failed", error, room=self.state.code, game=self.state.game_name)
            self.room.close("closed")
            if asker:
                fault = Refused(
                    Code.SERVER_ERROR, "The game's code failed, and the room is closed."
                )
                self.afterwards(partial(asker.refuse, fault), asker)
        if self.room.sealed:
            self.publish()

    def publish(self, asker: Asker | None = None) -> bool:
        """Send the room's new steps on their way, the last as the reply to `asker`. Any?"""
        room = self.room
        if not room.sealed:
            return False
        sealed, room.sealed = room.sealed, []
        write = self._next_write(after_seq=sealed[0].step.seq - 1)
        write.moves, room.moves = write.moves + room.moves, 0
        for each in sealed:
            write.steps.append(each.data)
            if each.ended is not None:
                self._note_ending(write, each.ended)
            if each.checkpoint is not None:
                write.checkpoint, write.checkpoint_seq = each.checkpoint, each.step.seq
            owed = asker if each is sealed[-1] else None
            self._outbox.add(each.step.seq, partial(self.audience.deliver, each.step, owed), owed)
        if room.reseated:
            self.note_seating()
        return True

    def _note_ending(self, write: Write, ended: Round) -> None:
        result = result_of(self.state, ended) if self._world.settings.webhook_url else b""
        write.endings += (Ending(ended.pool.round, stored.encode(ended), result),)

    def note_seating(self) -> None:
        room = self.room
        room.reseated = False
        listing = listing_of(room.state, room.epoch)
        if says_more(listing, self.listed):
            self.listed = self._next_write(after_seq=room.state.seq).listing = listing
        self._keeper.reseated()

    def checkpoint(self) -> None:
        """Spare the next owner the folding of all the steps since the last."""
        state = self.state
        if self.running and state.seq and not state.closed:
            write = self._next_write(after_seq=state.seq)
            write.checkpoint, write.checkpoint_seq = stored.encode(state), state.seq

    def _next_write(self, after_seq: int) -> Write:
        if self._write is None:
            room = self.room
            self._write = Write(room.state.code, room.epoch, after_seq, made_ms=room.now_ms)
            self._commits.ask(self)
        return self._write

    def reply(self, asker: Asker, message: Message) -> None:
        self.afterwards(partial(asker.client.send, asker.client.form.encode(message)), asker)

    def afterwards(self, action: Action, asker: Asker | None = None) -> None:
        """Run `action` when all steps so far are committed and delivered."""
        self.publish()
        self._outbox.add(self.state.seq, action, asker)

    def take_write(self) -> Write | None:
        write, self._write = self._write, None
        return write

    def committed(self, write: Write, written: bool) -> None:
        if not self.running or write.epoch != self.room.epoch:
            return
        if written:
            self._outbox.release(write.after_seq + len(write.steps))
            # Set here rather than after each step, so that bots can't run ahead of the store.
            self.set_timer()
        else:
            self.stop()
            self._keeper.lost_track()

    def set_timer(self) -> None:
        """A timer that is set too early is left alone: most prompts are answered long before."""
        room = self.room
        due_ms = clocks.due_ms(room) if room.state.paused_ms is None else self._expiry_ms()
        if due_ms is None or (self._timer is not None and self._timer_ms <= due_ms):
            return
        self.cancel_timer()
        delay = (due_ms - self._world.now_ms()) / 1000
        self._timer = asyncio.get_running_loop().call_later(delay, self._ring)
        self._timer_ms = due_ms

    def _expiry_ms(self) -> int | None:
        state = self.state
        if state.paused_ms is None or state.closed:
            return None
        # Time for which no server had the room doesn't count against it.
        idle_since_ms = max(state.paused_ms, self._started_ms)
        return idle_since_ms + round(self._world.settings.idle_seconds * 1000)

    def _ring(self) -> None:
        now_ms = self._world.now_ms()
        if self._lease.late(now_ms) or not self._lease.holds(now_ms):
            # A move that the stall held up gets its chance before the clock does.
            self._timer = asyncio.get_running_loop().call_later(_STALL_SECONDS, self._ring)
            return
        self._timer = None
        seq = self.state.seq
        self.act(self._tick)
        if self.state.seq == seq:
            self.set_timer()

    def _tick(self) -> None:
        expiry_ms = self._expiry_ms()
        if expiry_ms is not None and expiry_ms <= self.room.now_ms:
            self.room.close("expired")
        else:
            clocks.tick(self.room)

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
