"""A room that this node owns, at work."""

import asyncio
import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from cardhall_engine.limits import MOST_CALL_MS, CutOff
from cardhall_engine.messages import Seat
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Message, Ok
from cardhall_server.room import views
from cardhall_server.room.codes import no_such_room
from cardhall_server.room.room import LOST, Room
from cardhall_server.room.roster import aliases_for, players_of_room
from cardhall_server.room.rules import (
    admission,
    bots,
    chat,
    clocks,
    kicks,
    moves,
    no_show,
    readiness,
    rounds,
    seating,
)
from cardhall_server.room.serialization import encode_checkpoint
from cardhall_server.room.text import read_chat
from cardhall_server.runtime import calls
from cardhall_server.runtime.client import Client, Request, RoomCommand, Subscription
from cardhall_server.runtime.committer import Committer, Write
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.endings import endings_of, jobs_of
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.listings import listing_of
from cardhall_server.runtime.quarantine import SUSPECT_TAKEOVERS, Quarantine
from cardhall_server.runtime.seats import Rejoin, Seats
from cardhall_server.runtime.subscribers import Subscribers
from cardhall_server.runtime.tick_queue import TickQueues
from cardhall_server.runtime.time_budget import TimeBudget
from cardhall_server.runtime.token_bucket import TokenBucket
from cardhall_server.runtime.watchdog import SAMPLE_MS
from cardhall_server.store.base import Listing
from cardhall_server.telemetry.logs import log, log_fault

_STALL_SECONDS = 0.2
_HANDOVER_SECONDS = 2
_NEVER_WAIT = calls.CloseRoom, Rejoin


class Registry(Protocol):
    """What a room needs of `RoomRegistry`: the parts that all rooms share, and its own entry."""

    lease: Lease
    committer: Committer
    quarantine: Quarantine
    ticks: TickQueues
    resumed_steps: TokenBucket

    def get(self, code: str) -> "LocalRoom | None":
        """The room that has this code here."""

    def load_soon(self, code: str) -> None:
        """Have the room loaded from the store again."""

    def remove(self, room: "LocalRoom") -> None:
        """The room has closed, or has gone to another node."""


class LocalRoom:
    """Gives a `Room` its commands and the time, and has its steps committed and then sent.

    The room in memory is ahead of the store. `Subscribers` sends nothing until it is committed.
    """

    def __init__(self, context: NodeContext, registry: Registry, code: str) -> None:
        self.code = code
        self.running = False
        self.seats = Seats(context.settings, self._mark_absent)
        self.subscribers = Subscribers(context, self, registry.resumed_steps)
        self.budget = TimeBudget()
        self.takeovers = 0  # since its last move
        self.is_suspect = False
        self.fault: type[BaseException] | None = None
        self._context = context
        self._watchdog = context.watchdog
        self._registry = registry
        self._lease = registry.lease
        self._committer = registry.committer
        self._ticks = registry.ticks
        self._listing: Listing | None = None
        self._readies: dict[Client, Request] = {}  # in the room's draft, which others may join
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = math.inf
        self._is_slow = False
        self._unsaved_ms = 0

    # Commands

    def handle(self, request: Request, command: RoomCommand, tried: bool = False) -> None:
        """Whatever goes wrong in a command goes no further than this room."""
        room = self.room
        room.now_ms = self._context.now_ms()
        if not self.running:
            return request.refuse(unavailable())
        if room.now_ms >= self._lease.trusted_until_ms:
            return self.refuse(request, unavailable())
        if room.now_ms < self.budget.spent_until_ms and not isinstance(command, _NEVER_WAIT):
            return self.refuse(request, unavailable())
        if self.is_suspect and not tried:
            again = partial(self.handle, request, command, True)
            return self._registry.quarantine.try_first(self, again, request)
        try:
            seat = self.seats.holders.get(request.client)
            if seat is None or not isinstance(command, commands.Move):
                self._apply(request, command)
            elif earlier_seq := moves.move(room, seat, command):
                self._reply(request, Ok(id=request.id, duplicate=True, seq=earlier_seq))
            else:
                self._publish(request)
        except Refused as refusal:
            self.refuse(request, refusal)
        except BaseException as error:
            self.fail(error, request)
        if self._watchdog.seen_ms:
            self._charge(self._watchdog.seen_ms)
        return None

    def fail(self, error: BaseException, *requests: Request) -> None:
        """Close the room after a bug, which is most likely in its game."""
        log_fault("room_failed", error, room=self.code, game=self.room.state.game_name)
        self.fault = type(error)
        if isinstance(error, CutOff):
            self._charge(MOST_CALL_MS)
        self.room.fail()
        self._publish()
        for request in requests:
            failure = Refused(Code.SERVER_ERROR, "The game's code failed, and the room is closed.")
            self.refuse(request, failure)

    def disconnect(self, client: Client) -> None:
        """The socket has closed. That is not leaving: the seat is kept."""
        self.subscribers.subscriptions.pop(client, None)
        self.seats.disconnect(client)

    def forget_deleted(self) -> None:
        """A room that is stopped does so when it is loaded."""
        self._run(self._forget_deleted)

    def _forget_deleted(self) -> None:
        state, deletions = self.room.state, self._context.deletions
        if deletions.latest_ms < state.opened_ms:
            return
        if aliases := aliases_for(deletions.among(players_of_room(state)), state):
            self._publish()
            seating.forget(self.room, aliases)
            self.write_checkpoint()
            self._publish()
            if any(at and at.player in aliases.values() for at in state.seats.occupants):
                self.subscribers.queue_snapshots()

    def _apply(self, request: Request, command: RoomCommand) -> None:
        """Any command but a move from the socket that holds its seat."""
        room, client = self.room, request.client
        if client in self._readies or not isinstance(command, commands.Ready):
            self._publish()
        match command:
            case commands.Move() if room.state.closed and client.player in room.players:
                # The move that ended the last round may yet be sent again.
                seq = moves.earlier_step(room.state, room.players.index(client.player), command)
                return self._reply(request, Ok(id=request.id, duplicate=True, seq=seq))
            case commands.Move():
                self._seat_of(client)  # refuses it
            case commands.Join():
                return self._join(request, command)
            case commands.Leave():
                return self._leave(request)
            case calls.Call():
                info = calls.answer(room, self.seats, client, command, self._lease.node)
                return self._reply(request, info)
            case commands.Ready():
                readiness.set_ready(room, self._seat_of(client), command)
                if room.draft:
                    self._readies[client] = request
                    return self._committer.before_batch(self, self._publish)
            case commands.SitOut():
                readiness.sit_out(room, self._seat_of(client), command.out)
            case commands.Chat():
                self._chat(client, command)
            case commands.Kick():
                kicks.kick(room, client.player, command)
                return self._reply(request, Ok(id=request.id))  # the maker need not have joined
            case commands.AddBot():
                self._seat_of(client)
                bots.add(room, command)
            case commands.RemoveBot():
                self._seat_of(client)
                bots.remove(room, client.player, command)
        return self._publish(request) if room.sealed else self._reply(request, Ok(id=request.id))

    def _seat_of(self, client: Client) -> Seat:
        if self.room.state.closed:
            raise no_such_room(self.code)
        return self.seats.seat_of(client, self.room)

    def _chat(self, client: Client, command: commands.Chat) -> None:
        self._context.sanctions.check("mute", client.player, self.room.now_ms)
        command.text = read_chat(command.text, self._context.settings.chat_length)
        room, seat = self.room, self._seat_of(client)
        if not (client.unlimited or chat.has_said(room.state, seat, command)):
            self.seats.count_chat(seat, command.text, room.now_ms)
        chat.say(room, seat, command)

    def _join(self, request: Request, join: commands.Join) -> None:
        client, room, state = request.client, self.room, self.room.state
        viewer = None if join.watch and client not in self.seats.holders else client.player
        sits = viewer is not None and (join.since is None or viewer in room.players)
        joined_ms = join.joined_ms if isinstance(join, Rejoin) else room.now_ms
        if join.game:
            seating.check_match(state, client.player)
        if viewer is not None:
            admission.check_not_kicked(state, viewer)
        admission.check_may_watch(state, client.player)
        # A node rejoins for its socket from the last step that it passed on.
        may_read = isinstance(join, Rejoin) or views.may_read(
            client.player, state.private, state.seats.participants
        )
        if state.closed:
            if join.since is None:
                raise no_such_room(self.code)
            if not may_read:
                raise views.not_yours()
        elif sits:
            self.seats.take_seat(client, join, joined_ms, room)
        else:
            self.seats.watch(client, room)
        self._publish()
        new = Subscription(viewer, sits, joined_ms, state.seq, state.epoch)
        self.subscribers.queue_join(request, join if may_read else replace(join, since=None), new)
        # A step of its own, after the snapshot, so that the last to come gets `round_start` too.
        rounds.deal_and_seal(room)
        self._publish()

    def _leave(self, request: Request) -> None:
        self.seats.leave(request.client, self.room)
        self._publish()
        self.subscribers.queue(partial(self.subscribers.unsubscribe, request.client, None))
        self._reply(request, Ok(id=request.id))

    def _reply(self, request: Request, message: Message) -> None:
        self._publish()
        frame = request.client.codec.encode(message)
        self.subscribers.queue(partial(request.reply, frame), request)

    def refuse(self, request: Request, refusal: Refused) -> None:
        self._publish()
        self.subscribers.queue(partial(request.refuse, refusal), request)

    # Steps

    def _publish(self, request: Request | None = None) -> None:
        """Have the room's new steps committed and sent, the last as the reply to `request`."""
        room = self.room
        if self._readies:
            room.seal()
        sealed = room.sealed
        while sealed:
            each = sealed.pop(0)
            write = self._committer.write_for(self, each.step.seq - 1)
            write.steps.append(each.data)
            write.moves += each.is_move
            if each.ended is not None or each.match_over is not None:
                settings, feeds_database = self._context.settings, self._lease.feeds_database
                write.endings += tuple(endings_of(each))
                write.jobs += tuple(jobs_of(each, room.state, settings, feeds_database))
            if each.checkpoint is not None:
                write.checkpoint, write.checkpoint_seq = each.checkpoint, each.step.seq
            requests, self._readies = self._readies, {}
            if request and not sealed:
                requests[request.client] = request
            self.subscribers.queue_step(each.step, requests)
        if room.reseated:
            self._publish_seating(self.seats.release_lost_seats(room))

    def committed(self, write: Write) -> None:
        room = self.room
        if self.running and write.epoch == room.epoch:
            self.subscribers.release(write.after_seq + len(write.steps))
            # Set here rather than after each step, so that bots can't get ahead of the store.
            self._set_timer()
            if self.takeovers and (write.moves or (write.listing and write.listing.closed)):
                self.takeovers = 0
                self._registry.quarantine.forget_takeovers(self.code)

    def commit_failed(self, write: Write) -> None:
        """The steps may or may not be in the store, so the room is loaded again."""
        if self.running and write.epoch == self.room.epoch:
            self.stop()
            self._registry.load_soon(self.code)

    def write_checkpoint(self) -> None:
        """Spare the next owner the folding of all the steps since the last."""
        state = self.room.state
        if self.running and state.seq and not state.closed:
            self._publish()
            try:
                checkpoint = encode_checkpoint(state)
            except BaseException as error:
                self.fail(error)
            else:
                write = self._committer.write_for(self, state.seq)
                write.checkpoint, write.checkpoint_seq = checkpoint, state.seq

    def _publish_seating(self, unseated: list[str]) -> None:
        room, subscribers = self.room, self.subscribers
        room.reseated = False
        listing = listing_of(room.state, room.epoch)
        if self._listing is None or replace(listing, seq=self._listing.seq) != self._listing:
            self._listing = self._committer.write_for(self, room.state.seq).listing = listing
        for player in unseated:
            reason = admission.KICKED if player in room.state.seats.kicked else "removed"
            subscribers.queue(partial(subscribers.unsubscribe_seat, player, reason))
        if room.state.closed:
            subscribers.queue(partial(self._remove, None))

    def _run(self, action: Callable[[], None], tried: bool = False) -> None:
        """As `handle`, for what the room does with no command."""
        self.room.now_ms = self._context.now_ms()
        if self.is_suspect and not tried:
            self._registry.quarantine.try_first(self, partial(self._run, action, True))
        elif self.running and self._lease.holds(self.room.now_ms):
            try:
                action()
                self._publish()
            except BaseException as error:
                self.fail(error)
            if self._watchdog.seen_ms:
                self._charge(self._watchdog.seen_ms)

    def _charge(self, used_ms: int) -> None:
        """For the time that the watchdog has seen the room's game take."""
        self._watchdog.seen_ms = 0
        self._is_slow |= used_ms > SAMPLE_MS  # any call may be seen once
        if not self._context.settings.dev:
            self.budget.charge(self._context.now_ms(), used_ms)
        self._unsaved_ms += used_ms
        if self._unsaved_ms > SAMPLE_MS and not self.fault:
            # Loading the room is one call too, which must not be cut off for all these steps.
            self._unsaved_ms = 0
            self.write_checkpoint()

    @property
    def is_here(self) -> bool:
        return self.running and self._registry.get(self.code) is self

    # Starting and stopping

    def start(
        self,
        room: Room,
        listing: Listing | None,
        takeovers: int,
        fault: BaseException | None,
        lost: bool,
    ) -> None:
        """Go on from a room that was just made or loaded. The directory has `listing` of it.

        With a `fault`, it could not be folded, and only closes.
        """
        self.takeovers = takeovers or self.takeovers
        self.is_suspect |= takeovers >= SUSPECT_TAKEOVERS
        self.room, self.running = room, True
        self._listing, self._started_ms = listing, room.now_ms
        self.subscribers.release(room.state.seq)
        unseated = self.seats.restore(self.subscribers.subscriptions, room)
        if lost and not fault:
            self.close_as_lost()
        self._run(partial(self._recover, unseated, fault))
        self._set_timer()

    def close_as_lost(self) -> None:
        """The store lacks its later steps, which may have shown secrets or ended its match."""
        if not self.room.state.closed:
            log.error("room_lost", extra={"room": self.code, "seq": self.room.state.seq})
            self._run(partial(self.room.close, LOST))

    def stop(self) -> None:
        """Say nothing more from memory, until `start`."""
        self.running = False
        if self._readies:
            self._publish()  # so that they are refused with all else that waits
        self._committer.discard(self)
        self.subscribers.abandon()
        self._cancel_timer()

    def give_up(self, moved: bool) -> None:
        """Another node has the room now, or else the store has lost it."""
        self.stop()
        if moved:
            self.subscribers.redirect_all()
        self._remove("removed")

    def dispose(self) -> None:
        """These refer back to the room, which would wait for a full garbage collection."""
        del self.seats, self.subscribers

    def _remove(self, reason: str | None) -> None:
        self._cancel_timer()
        self.subscribers.unsubscribe_all(reason)
        self._registry.remove(self)

    def _recover(self, unseated: list[str], fault: BaseException | None) -> None:
        state = self.room.state
        for client, old in list(self.subscribers.subscriptions.items()):
            if (old.seq, old.epoch) != (state.seq, state.epoch):
                new = Subscription(old.viewer, old.seated, old.joined_ms, state.seq, state.epoch)
                unasked = Request(client, None, answered=True)
                self.subscribers.queue_join(
                    unasked, commands.Join(since=old.seq, epoch=old.epoch), new
                )
        self._publish_seating(unseated)
        if state.closed:
            return self._forget_deleted()
        if fault:
            raise fault
        present = self.seats.present()
        if self._lease.leaving:
            # In a handover the sockets are on their way here, so nobody has gone just yet.
            present.update(state.seats.connected())
            asyncio.get_running_loop().call_later(_HANDOVER_SECONDS, self._end_handover)
        seating.recover(self.room, present)
        return self._forget_deleted()

    def _end_handover(self) -> None:
        for player in self.room.state.seats.connected():
            self.seats.check_presence(player)

    def _mark_absent(self, player: str) -> None:
        self._run(partial(seating.mark_absent, self.room, player))

    # The timer

    def _set_timer(self) -> None:
        """A timer that is set too early is left alone: most prompts are answered long before."""
        room = self.room
        try:
            due_ms = (
                clocks.due_ms(room) if room.state.clocks.paused_ms is None else self._expiry_ms()
            )
        except BaseException as error:
            return self.fail(error)
        if room.state.round.pool is None and no_show.is_waiting(room.state):
            last_ms = no_show.deadline_ms(room.state, self._started_ms)
            due_ms = min(clocks.due_ms(room) or last_ms, last_ms)
        if due_ms is None or self._timer_ms <= due_ms:
            return None
        self._cancel_timer()
        delay = (due_ms - self._context.now_ms()) / 1000
        ticks = self._ticks.queue_for(due_ms - room.state.at_ms, self._is_slow)
        self._timer = asyncio.get_running_loop().call_later(delay, ticks.add, self._on_timer)
        self._timer_ms = due_ms
        return None

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_ms = None, math.inf

    def _on_timer(self) -> None:
        if not self.running:
            return
        self._cancel_timer()
        if self._lease.late(self._context.now_ms()):
            # A move that the stall held up gets its chance before the clock does.
            loop, self._timer_ms = asyncio.get_running_loop(), 0
            self._timer = loop.call_later(_STALL_SECONDS, self._ticks.usual.add, self._on_timer)
            return
        self._run(self._tick)

    def _tick(self) -> None:
        seq = self.room.state.seq
        expiry_ms, waiting = self._expiry_ms(), no_show.is_waiting(self.room.state)
        if waiting and no_show.deadline_ms(self.room.state, self._started_ms) <= self.room.now_ms:
            no_show.stop_waiting(self.room)
        elif not waiting and expiry_ms is not None and expiry_ms <= self.room.now_ms:
            seating.expire(self.room)
        else:
            clocks.tick(self.room)
        if self.room.state.seq == seq:
            self._set_timer()

    def _expiry_ms(self) -> int | None:
        state = self.room.state
        if state.clocks.paused_ms is None or state.closed:
            return None
        # Time for which no server had the room doesn't count against it.
        idle_since_ms = max(state.clocks.paused_ms, self._started_ms)
        return idle_since_ms + round(self._context.settings.idle_seconds * 1000)
