"""The sockets that hear a room, and how each is brought up to date."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardhall_engine.game import Game
from cardhall_server.hall.client import Client
from cardhall_server.hall.outbox import Asker
from cardhall_server.room import stored
from cardhall_server.room.copies import step_for
from cardhall_server.room.records import Record, Step
from cardhall_server.store.base import Store, StoreError

RESUMABLE_STEPS = 500
_READ_PATIENCE_SECONDS = 1.0


class Mark(NamedTuple):
    """A place in a room's history. The epoch tells two steps with one `seq` apart."""

    seq: int
    epoch: int | None


@dataclass(slots=True)
class Member:
    viewer: str | None  # whose secrets it is shown
    seated: bool
    seq: int  # of the last step that it was sent
    epoch: int


class Arrival(NamedTuple):
    """A member who is to be brought up to date, and the two ways in which that may end."""

    client: Client
    member: Member
    since: Mark | None
    resumed: bytes | None  # follows the missed steps
    snapshot: bytes  # comes in their place


class Audience:
    __slots__ = ("_code", "_game", "_store", "members")

    def __init__(self, code: str, game: Game, store: Store) -> None:
        self._code = code
        self._game = game
        self._store = store
        self.members: dict[Client, Member] = {}

    def deliver(self, step: Step[Record], asker: Asker | None) -> None:
        replying_to, id = asker or (None, None)
        for client, member in self.members.items():
            copy = step_for(member.viewer, step, self._code, id if client is replying_to else None)
            client.send(client.form.encode(copy))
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
        missed = await self._steps_after(since, member.seq)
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

    async def _steps_after(self, since: Mark, last_seq: int) -> list[Step[Record]] | None:
        """None if they can't be had, or if they don't follow from the step that was last seen."""
        first_seq = max(since.seq, 1)
        try:
            async with asyncio.timeout(_READ_PATIENCE_SECONDS):
                data = await self._store.read(self._code, first_seq, last_seq)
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
