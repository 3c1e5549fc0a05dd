"""The sockets that hear a room, and how each is brought up to date."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from cardhall_engine.game import Game
from cardhall_protocol.messages import Events
from cardhall_server.frames import STORE_SECONDS
from cardhall_server.hall.client import Client, Member
from cardhall_server.hall.outbox import Asker
from cardhall_server.room import stored
from cardhall_server.room.copies import copies_of, step_for
from cardhall_server.room.records import Record, Step
from cardhall_server.store.base import Journal, StoreError

RESUMABLE_STEPS = 500


class Mark(NamedTuple):
    """A place in a room's history. The epoch tells two steps with one `seq` apart."""

    seq: int
    epoch: int | None


class Arrival(NamedTuple):
    """A member who is to be brought up to date, and the two ways in which that may end."""

    client: Client
    member: Member
    since: Mark | None
    asked_at: float
    resumed: bytes | None  # follows the missed steps
    snapshot: bytes  # comes in their place


class Audience:
    __slots__ = ("_code", "_game", "_hold_ms", "_journal", "_last_ms", "members")

    def __init__(self, code: str, game: Game, journal: Journal, hold_ms: float) -> None:
        self._code = code
        self._game = game
        self._journal = journal
        self._hold_ms = hold_ms
        self._last_ms = 0
        self.members: dict[Client, Member] = {}

    def deliver(self, step: Step[Record], asker: Asker | None) -> None:
        public, private = copies_of(step)
        # At a fast table, a step that has nothing for a member alone can leave with its next one.
        urgent = step.at_ms - self._last_ms >= self._hold_ms
        self._last_ms = step.at_ms
        seq, epoch = step.seq, step.epoch
        message = Events(room=self._code, seq=seq, epoch=epoch, events=public)
        # Most members get just what a spectator gets, so that is encoded once for a run of them.
        frame, form = b"", None
        for client, member in self.members.items():
            member.seq, member.epoch = seq, epoch
            if asker is not None and client is asker.client:
                message.id, message.events = asker.id, private.get(member.viewer, public)
                client.send(client.form.encode(message))
            elif member.viewer in private:
                message.id, message.events = None, private[member.viewer]
                client.send(client.form.encode(message))
            else:
                if client.form is not form:
                    message.id, message.events, form = None, public, client.form
                    frame = form.encode(message)
                client.send(frame, urgent)

    def greet(self, arrival: Arrival, then: Callable[[], None]) -> Coroutine[Any, Any, None] | None:
        """Send the missed steps if the journal has them, or else the snapshot."""
        since = arrival.since
        if since is not None and 0 <= arrival.member.seq - since.seq <= RESUMABLE_STEPS:
            return self._resume(arrival, since, then)
        arrival.client.send(arrival.snapshot)
        then()
        return None

    async def _resume(self, arrival: Arrival, since: Mark, then: Callable[[], None]) -> None:
        client, member = arrival.client, arrival.member
        # For a socket that has every step, only the one that it names is read, to check its epoch.
        up_to_date = client in self.members and self.members[client].seq == member.seq
        last_seq = since.seq if up_to_date else member.seq
        missed = await self._steps_after(since, last_seq, arrival.asked_at)
        earlier = self.members.get(client)
        if missed is None or (earlier and earlier.viewer != member.viewer):
            client.send(arrival.snapshot)
        else:
            for step in missed:
                if earlier is None or step.seq > earlier.seq:
                    client.send(client.form.encode(step_for(member.viewer, step, self._code)))
            if arrival.resumed:
                client.send(arrival.resumed)
        then()

    async def _steps_after(
        self, since: Mark, last_seq: int, asked_at: float
    ) -> list[Step[Record]] | None:
        """None if they can't be had, or if they don't follow from the step that was last seen."""
        first_seq = max(since.seq, 1)
        try:
            async with asyncio.timeout_at(asked_at + STORE_SECONDS):
                data = await self._journal.read(self._code, first_seq, last_seq)
            steps = stored.decode_steps(self._game, data)
        except (StoreError, TimeoutError, ValueError):
            return None
        if len(steps) != last_seq - first_seq + 1:
            return None
        if since.seq == 0:
            return steps
        return steps[1:] if since.epoch in (None, steps[0].epoch) else None

    def dismiss(self, client: Client, why: str | None = None) -> None:
        if self.members.pop(client, None):
            client.exited(self._code, why)

    def dismiss_seat(self, player: str, why: str, but: Client | None = None) -> None:
        for client, member in list(self.members.items()):
            if member.seated and client.player == player and client is not but:
                self.dismiss(client, why)

    def dismiss_all(self, why: str | None) -> None:
        for client in list(self.members):
            self.dismiss(client, why)
