"""One socket: reads its frames, holds it to its limits, and takes its commands in order."""

import asyncio
from collections import deque
from collections.abc import Callable

from cardhall_protocol import commands
from cardhall_protocol.codec import JSON, MSGPACK, BadMessage, read_command
from cardhall_protocol.errors import Code, Refused, server_error, unavailable
from cardhall_protocol.messages import Detached, Message
from cardhall_server.desk.addresses import Address
from cardhall_server.desk.desk import Desk
from cardhall_server.desk.rate import Allowance
from cardhall_server.frames import REPLY_SECONDS, STORE_SECONDS
from cardhall_server.hall.client import Command, Door, Member, Send
from cardhall_server.logs import log_fault
from cardhall_server.meters import count
from cardhall_server.sockets import link
from cardhall_server.sockets.link import Link, Parting
from cardhall_server.sockets.overdue import Overdue
from cardhall_server.store.base import StoreError

# A socket that is to be turned away has this long to show in which form it reads its `bye`.
_UNWELCOME_SECONDS = 0.5
_ROOMS_REMEMBERED = 64
_NO_TIME_SECONDS = 0.05
# It may read and send hundreds of steps.
_MESSAGES_IN_A_RESUME = 9


class Connection:
    def __init__(
        self,
        desk: Desk,
        transport: Link,
        address: Address,
        unwelcome: Parting | None,
        on_end: Callable[["Connection"], None],
    ) -> None:
        self.player = self.name = self.token = ""
        self.form = JSON
        self.closed = False
        self.rooms: dict[str, Door] = {}
        self.address, self.unlimited = address, address.unlimited
        # The last few rooms in which this socket was "replaced" or was "watching".
        self.no_say_in: dict[str, str] = {}
        # Rooms that it has asked to join and is not yet in, and when it asked.
        self.joining: dict[str, int] = {}
        self._desk = desk
        self._world = world = desk.world
        self._link = transport
        self.send: Send = transport.write
        self._spoken = False
        self._largest, self._nesting = world.settings.frame_kib * 1024, world.settings.nesting
        self._overdue: Overdue | None = None
        self._backlog: deque[tuple[commands.Command, float]] | None = None
        rate = world.settings.messages_per_second
        self._messages = Allowance(rate, burst=2 * rate)
        self._refusals = Allowance(rate, burst=10 * rate)
        self.unwelcome, self._on_end = unwelcome, on_end
        self._hello_timer: asyncio.TimerHandle | None = None
        self._await_hello()

    def ended(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
        self.closed = True
        self._leave_rooms()
        self._on_end(self)

    def receive(self, frame: bytes, binary: bool) -> None:
        form = MSGPACK if binary else JSON
        if not self._spoken:
            self._spoken, self.form = True, form
            self._link.speak(binary)
            if self.unwelcome:
                self.part(self.unwelcome)
        if len(frame) > self._largest:
            self.part(link.TOO_LARGE)
        if self.closed:
            return None
        allowed = self.unlimited or self.count_frame()
        try:
            command = read_command(frame, form, self._nesting)
        except BadMessage as refusal:
            return self.refuse(refusal, refusal.id)
        if not allowed:
            return self.refuse(self._too_fast(), command.id)
        return self._take(command)

    def count_frame(self) -> bool:
        if self.unlimited or self._messages.take(now_ms := self._world.now_ms()):
            return True
        if not self._refusals.take(now_ms):
            self.part(link.FLOOD)
        return False

    def say(self, message: Message) -> None:
        self.send(self.form.encode(message))

    def refuse(self, refusal: Refused, id: int | None) -> None:
        count(self._world.meters.refusals, refusal.code)
        self.say(refusal.reply(id))

    def part(self, parting: Parting) -> None:
        if self.closed:
            return
        self.closed = True
        self._link.write(self.form.encode(parting.bye))
        self._link.close(parting.close_code)
        # Not at once: a room may be in the middle of sending to its members.
        asyncio.get_running_loop().call_soon(self._leave_rooms)

    def entered(self, door: Door, member: Member) -> None:
        self.rooms[door.code] = door
        self.joining.pop(door.code, None)
        if member.seated:
            self.no_say_in.pop(door.code, None)
        elif door.code not in self.no_say_in:
            self._lose_say(door.code, "watching")

    def moved(self, code: str, member: Member) -> None:
        if code in self.rooms:
            self.rooms[code] = self._desk.relay.follow(self, code, member)

    def exited(self, code: str, why: str | None) -> None:
        self.rooms.pop(code, None)
        if why is not None:
            self.say(Detached(room=code, code=why))
        if why == "replaced":
            self._lose_say(code, "replaced")
            if not self.rooms:
                self.part(link.REPLACED)

    def _lose_say(self, code: str, why: str) -> None:
        self.no_say_in[code] = why
        if len(self.no_say_in) > _ROOMS_REMEMBERED:
            del self.no_say_in[next(iter(self.no_say_in))]

    def _take(self, command: commands.Command) -> None:
        """A command for a room that this socket is in goes there at once. Others may wait."""
        if self._backlog is None:
            if isinstance(command, commands.RoomCommand) and command.room in self.rooms:
                self.rooms[command.room].obey(self, command)
                return
            self._backlog = deque()
            self._world.spawn(self._work_off(self._backlog))
        self._backlog.append((command, asyncio.get_running_loop().time()))

    async def _work_off(self, backlog: deque[tuple[commands.Command, float]]) -> None:
        while backlog:
            command, asked_at = backlog.popleft()
            if isinstance(command, commands.Hello) and not (self.player or self.closed):
                # It is not the client's fault if the store is away and this has to be sent again.
                self._await_hello()
            elif isinstance(command, commands.Join) and command.since is not None:
                self._messages.charge(_MESSAGES_IN_A_RESUME - 1)
            try:
                async with asyncio.timeout_at(asked_at + STORE_SECONDS):
                    outcome = await self._desk.serve(self, command)
                if isinstance(outcome, Message):
                    self.say(outcome)
                else:
                    self._hand_over(*outcome, asked_at)
            except Refused as refusal:
                self.refuse(refusal, command.id)
            except (StoreError, TimeoutError):
                self.refuse(unavailable(), command.id)
            except Exception as error:
                log_fault("command_failed", error)
                self.refuse(server_error(), command.id)
        self._backlog = None

    def _hand_over(self, door: Door, command: Command, asked_at: float) -> None:
        deadline = asked_at + REPLY_SECONDS
        waited = asyncio.get_running_loop().time() - asked_at
        if waited > _NO_TIME_SECONDS and command.id is not None:
            self._overdue = self._overdue or Overdue(self.form, self._link.write)
            self.send = self._overdue.pass_on
            self._overdue.watch(command.id, deadline)
        door.obey(self, command)

    def _too_fast(self) -> Refused:
        rate = self._world.settings.messages_per_second
        message = f"Send at most {rate} messages a second. Try this one again in a second."
        return Refused(Code.RATE_LIMITED, message, "too_many_messages", retry_after_ms=1000)

    def _await_hello(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
        seconds = _UNWELCOME_SECONDS if self.unwelcome else self._world.settings.hello_seconds
        self._hello_timer = asyncio.get_running_loop().call_later(seconds, self._expect_hello)

    def _expect_hello(self) -> None:
        self._hello_timer = None
        if not self.player:
            self.part(self.unwelcome or link.NO_HELLO)

    def _leave_rooms(self) -> None:
        rooms, self.rooms = self.rooms, {}
        for door in rooms.values():
            door.drop(self)
