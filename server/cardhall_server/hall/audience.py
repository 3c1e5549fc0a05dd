"""The sockets that hear a room, and how each is brought up to date."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from cardhall_engine.game import Game
from cardhall_server.frames import STORE_SECONDS
from cardhall_server.hall.client import Client, Member
from cardhall_server.hall.outbox import Asker
from cardhall_server.room import stored
from cardhall_server.room.copies import privy_to, step_for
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
    __slots__ = ("_code", "_game", "_journal", "members")

    def __init__(self, code: str, game: Game, journal: Journal) -> None:
        self._code = code
        self._game = game
        self._journal = journal
        self.members: dict[Client, Member] = {}

    def deliver(self, step: Step[Record], asker: Asker | None) -> None:
        replying_to, id = asker or (None, None)
        privy = privy_to(step)
        # Most members get just what a spectator gets, so that is encoded once for each form.
        public: dict[bool, bytes] = {}
        for client, member in self.members.items():
            form = client.form
            if client is replying_to or member.viewer in privy:
                own_id = id if client is replying_to else None
                client.send(form.encode(step_for(member.viewer, step, self._code, own_id)))
            else:
                if form.binary not in public:
                    public[form.binary] = form.encode(step_for(None, step, self._code))
                client.send(public[form.binary])
            member.seq, member.epoch = step.seq, step.epoch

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
