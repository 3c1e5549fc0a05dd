"""The socket's end of a stay in a room that another node owns.

Whatever goes wrong on the way (a lost letter, a silence, a dead owner) is mended in one way.
Waiting commands get `unavailable`, and the stay begins again, wherever the room now is, from the
last step that the socket was sent. The socket notices nothing else.
"""

import asyncio
from collections import deque
from typing import Protocol

from msgspec import Struct, convert
from msgspec.structs import replace

from cardhall_protocol.codec import MSGPACK, BadMessage
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Error
from cardhall_server.cluster import letters
from cardhall_server.frames import REPLY_SECONDS, Heading, heading_of, without_id
from cardhall_server.hall.client import Client, Command, Member
from cardhall_server.hall.errands import Errand
from cardhall_server.hall.outbox import Asker
from cardhall_server.store.base import StoreError
from cardhall_server.world import World

_RETRY_SECONDS = 0.1


class _Pending(Struct, gc=False):
    id: int | None
    deadline: float
    ours: bool  # a `Return`, which the socket knows nothing of


class Exchange(Protocol):
    async def owner_of(self, code: str) -> str | None: ...

    def open(self, stay: "Stay", owner: str) -> int:
        """Give the number under which letters for the stay will come."""

    def write(self, owner: str, letter: letters.ToOwner) -> None: ...

    def hang_up(self, owner: str, number: int) -> None: ...

    def forget(self, stay: "Stay") -> None: ...


class Stay:
    def __init__(self, world: World, exchange: Exchange, client: Client, code: str) -> None:
        self.code, self.client = code, client
        self.owner: str | None = None
        self.member: Member | None = None  # while the socket is in the room
        self._world = world
        self._exchange = exchange
        self._number = 0
        # A room answers one client in order, so a reply is for the first of these.
        self._pending: deque[_Pending] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._returning = False
        self._ended = False

    def begin(self, owner: str) -> None:
        self.owner, self._number = owner, self._exchange.open(self, owner)

    def obey(self, client: Client, command: Command) -> None:
        if self.owner is None or self._returning:
            return Asker(client, command.id).say_unavailable()
        # Every command travels with an id, so that its reply can be told from other frames. And it
        # travels as MessagePack, which holds all that JSON does but for its huge integers.
        try:
            frame = MSGPACK.encode(replace(command, id=0) if command.id is None else command)
        except OverflowError:
            refusal = BadMessage("A number in the message is too large.")
            return Asker(client, command.id).refuse(refusal)
        kind = letters.Send if isinstance(command, Errand) else letters.Ask
        return self._ask(kind(self._number, frame), command.id)

    def drop(self, client: Client) -> None:
        self._end()

    def take(self, letter: letters.ToSocket) -> None:
        match letter:
            case letters.Frame():
                self._pass_on(letter.frame, letter.urgent)
            case letters.Entered():
                self._enter(letter)
            case letters.Exited():
                self._exit(letter.why)
            case letters.Gone():
                self.mend()

    def settle(self) -> None:
        """After a batch of letters, in which an `Entered` comes with the reply to its join."""
        if self._pending or self.owner is None:
            return
        if self._returning:
            self._exit(None)  # the room has closed, as the socket was just told
        if self.member is None or self.client.closed:
            self._end()

    def mend(self) -> None:
        for pending in self._pending:
            if not pending.ours:
                Asker(self.client, pending.id).say_unavailable()
        if self.member is None:
            self._end()
            return
        self._hang_up()
        # The first try is at once, as when an owner has just handed over.
        pause = _RETRY_SECONDS * self._world.random.uniform(1, 3) if self._returning else 0
        self._returning = True
        self._world.spawn(self._return(self.member, pause))

    async def _return(self, member: Member, pause: float) -> None:
        await asyncio.sleep(pause)
        try:
            owner = None if self._ended else await self._exchange.owner_of(self.code)
        except StoreError:
            return self.mend()
        except Refused:
            owner = None
        if owner is None or self._ended:
            self._exit("removed")
            return self._end()
        self.begin(owner)
        watch = member.viewer is None
        letter = letters.Return(self._number, watch, member.joined_ms, member.seq, member.epoch)
        return self._ask(letter, None)

    def _ask(self, letter: letters.Ask | letters.Send | letters.Return, id: int | None) -> None:
        assert self.owner is not None
        loop = asyncio.get_running_loop()
        self._pending.append(_Pending(id, loop.time() + REPLY_SECONDS, self._returning))
        self._timer = self._timer or loop.call_later(REPLY_SECONDS, self._check_patience)
        self._exchange.write(self.owner, letter)

    def _check_patience(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        if self._pending and self._pending[0].deadline <= loop.time() + 0.001:
            self.mend()
        elif self._pending:
            self._timer = loop.call_at(self._pending[0].deadline, self._check_patience)

    def _pass_on(self, frame: bytes, urgent: bool) -> None:
        form = self.client.form
        heading = heading_of(frame, form)
        if self.member and heading.moves_the_room_on:
            self.member.seq, self.member.epoch = heading.seq, heading.epoch
        if heading.id is not None:
            pending = self._pending.popleft()
            if pending.ours and heading.t != "snapshot":
                return self._heed(heading)
            if heading.t == "error":
                return self.client.refuse(
                    Refused.of(convert(form.decode(frame), Error)), pending.id
                )
            if pending.id is None:
                frame = without_id(frame, form)
        return self.client.send(frame, urgent)

    def _heed(self, reply: Heading) -> None:
        """The reply to a `Return`."""
        if reply.code == Code.UNAVAILABLE:
            self.mend()
        elif reply.t == "error":
            self._exit("replaced" if reply.code == Code.FORBIDDEN else "removed")

    def _enter(self, e: letters.Entered) -> None:
        if self._returning and self.member and self.member.seated and not e.seated:
            return self._exit("removed")
        viewer = None if e.watch else self.client.player
        self.member, self._returning = Member(viewer, e.seated, e.joined_ms, e.seq, e.epoch), False
        return self.client.entered(self, self.member)

    def _exit(self, why: str | None) -> None:
        if self.member:
            self.client.exited(self.code, why)
        self.member, self._returning = None, False

    def _hang_up(self) -> None:
        self._pending.clear()
        if self._timer:
            self._timer.cancel()
        if self.owner is not None:
            self._exchange.hang_up(self.owner, self._number)
        self.owner = self._timer = None

    def _end(self) -> None:
        self._hang_up()
        self.member, self._ended = None, True
        self._exchange.forget(self)
