"""One socket: reads its frames, holds it to its limits, and takes its commands in order."""

import asyncio
from collections import deque

from cardhall_protocol import commands
from cardhall_protocol.codec import JSON, MAX_FRAME_BYTES, MSGPACK, BadMessage, read_command
from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Detached, Message
from cardhall_server.faults import log_fault
from cardhall_server.hall.host import Host
from cardhall_server.sockets import link
from cardhall_server.sockets.desk import Desk
from cardhall_server.sockets.link import Link, Parting
from cardhall_server.sockets.rate import Allowance
from cardhall_server.store.base import StoreError

# Every command is answered within two seconds, if only with `unavailable`.
_PATIENCE_SECONDS = 1.7


class Connection:
    def __init__(self, desk: Desk, transport: Link) -> None:
        self.player = self.name = self.token = ""
        self.form = JSON
        self.closed = False
        self.rooms: dict[str, Host] = {}
        self.replaced_in: tuple[str, ...] = ()
        self._desk = desk
        self._world = world = desk.world
        self._link = transport
        self._spoken = False
        self._backlog: deque[tuple[commands.Command, float]] | None = None
        rate = world.settings.messages_per_second
        self._messages = Allowance(rate, burst=2 * rate)
        self._refusals = Allowance(rate, burst=10 * rate)

    async def run(self) -> None:
        settings = self._world.settings
        timer = asyncio.get_running_loop().call_later(settings.hello_seconds, self._expect_hello)
        try:
            await self._link.carry(self, settings.send_queue_kib * 1024)
        finally:
            timer.cancel()
            self.closed = True
            self._leave_rooms()

    def receive(self, frame: bytes, binary: bool) -> None:
        if self.closed:
            return None
        form = MSGPACK if binary else JSON
        if not self._spoken:
            self._spoken, self.form = True, form
        if len(frame) > MAX_FRAME_BYTES:
            return self.part(link.TOO_LARGE)
        now_ms = self._world.now_ms()
        allowed = self._world.settings.dev or self._messages.take(now_ms)
        if not allowed and not self._refusals.take(now_ms):
            return self.part(link.FLOOD)
        try:
            command = read_command(frame, form)
        except BadMessage as refusal:
            return self.say(refusal.reply(refusal.id))
        if not allowed:
            return self.say(self._too_fast().reply(command.id))
        return self._take(command)

    def say(self, message: Message) -> None:
        self.send(self.form.encode(message))

    def send(self, frame: bytes) -> None:
        if not self.closed:
            self._link.write(frame, self.form.binary)

    def part(self, parting: Parting) -> None:
        if self.closed:
            return
        self.closed = True
        self._link.write(self.form.encode(parting.bye), self.form.binary)
        self._link.close(parting.close_code)
        # Not at once: a room may be in the middle of sending to its members.
        asyncio.get_running_loop().call_soon(self._leave_rooms)

    def entered(self, host: Host) -> None:
        self.rooms[host.code] = host

    def exited(self, code: str, why: str | None) -> None:
        self.rooms.pop(code, None)
        if why == "moved":
            self.part(link.MOVED)
        elif why is not None:
            self.say(Detached(room=code, code=why))
        if why == "replaced":
            self.replaced_in += (code,)
            if not self.rooms:
                self.part(link.REPLACED)

    def _take(self, command: commands.Command) -> None:
        """A command for a room that this socket is in goes there at once. Others may wait."""
        if self._backlog is None:
            if isinstance(command, commands.RoomCommand) and command.room in self.rooms:
                self.rooms[command.room].obey(self, command)
                return
            self._backlog = deque()
            self._world.spawn(self._work_off(self._backlog))
        self._backlog.append((command, asyncio.get_running_loop().time() + _PATIENCE_SECONDS))

    async def _work_off(self, backlog: deque[tuple[commands.Command, float]]) -> None:
        while backlog:
            command, deadline = backlog.popleft()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._desk.serve(self, command)
            except Refused as refusal:
                self.say(refusal.reply(command.id))
            except (StoreError, TimeoutError):
                self.say(unavailable().reply(command.id))
            except Exception as error:
                log_fault("A command failed", error)
                self.say(Refused(Code.SERVER_ERROR, "The server failed on this.").reply(command.id))
        self._backlog = None

    def _too_fast(self) -> Refused:
        rate = self._world.settings.messages_per_second
        message = f"Send at most {rate} messages a second. Try this one again in a second."
        return Refused(Code.RATE_LIMITED, message, retry_after_ms=1000)

    def _expect_hello(self) -> None:
        if not self.player:
            self.part(link.NO_HELLO)

    def _leave_rooms(self) -> None:
        rooms, self.rooms = self.rooms, {}
        for host in rooms.values():
            host.drop(self)
