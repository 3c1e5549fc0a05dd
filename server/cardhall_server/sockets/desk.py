"""The front desk: who a socket is, and which room its command is for."""

from typing import Protocol

from msgspec.structs import replace

from cardhall_protocol import VERSION, commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Message, Ok, Welcome
from cardhall_server.guests import Guests
from cardhall_server.hall.client import Client
from cardhall_server.hall.codes import read_code
from cardhall_server.hall.hall import Hall
from cardhall_server.hall.host import Host
from cardhall_server.room.founding import game_named
from cardhall_server.world import World


class Caller(Client, Protocol):
    token: str
    rooms: dict[str, Host]
    replaced_in: tuple[str, ...]

    def say(self, message: Message) -> None: ...


class Desk:
    def __init__(self, world: World, guests: Guests, hall: Hall) -> None:
        self.world = world
        self._guests = guests
        self._hall = hall

    async def serve(self, caller: Caller, command: commands.Command) -> None:
        match command:
            case commands.Hello():
                caller.say(self._welcome(caller, command))
            case _ if not caller.player:
                message = 'Say hello first: {"t": "hello", "name": "Ada"}.'
                raise Refused(Code.HELLO_FIRST, message)
            case commands.Ping():
                caller.say(Ok(id=command.id, now_ms=self.world.now_ms()))
            case commands.Create():
                caller.say(Ok(id=command.id, room=await self._create(caller, command)))
            case commands.Join():
                await self._join(caller, command)
            case commands.Leave():
                await self._leave(caller, command)
            case commands.RoomCommand():
                (await self._hall.find(read_code(command.room))).obey(caller, command)

    def _welcome(self, caller: Caller, hello: commands.Hello) -> Welcome:
        if not caller.player:
            guests = self._guests
            guest = guests.recognise(hello.token) if hello.token else guests.admit(hello.name)
            caller.player, caller.name, caller.token = guest
        elif hello.token and self._guests.recognise(hello.token).player != caller.player:
            raise Refused(Code.FORBIDDEN, "A socket is one player. Open another for that token.")
        rooms = self._hall.lobby.rooms_of(caller.player)
        return Welcome(
            id=hello.id,
            player=caller.player,
            name=caller.name,
            token=caller.token,
            version=VERSION,
            now_ms=self.world.now_ms(),
            rooms=[code for code, seated in rooms.items() if seated],
        )

    async def _create(self, caller: Caller, create: commands.Create) -> str:
        if create.deal is not None and not self.world.settings.dev:
            raise Refused(
                Code.FORBIDDEN, "Only a server started with --dev takes a stacked `deal`."
            )
        self._check_quota(caller, self._hall.code_of(create, caller.player))
        return await self._hall.create(create, caller.player)

    async def _join(self, caller: Caller, join: commands.Join) -> None:
        hall = self._hall
        if join.room:
            code = read_code(join.room)
            if code in caller.replaced_in and not join.watch:
                message = "A newer socket took this seat. Open another socket to take it back."
                raise Refused(Code.FORBIDDEN, message)
            self._check_quota(caller, code)
            host = await hall.find(code)
        elif join.game and not join.watch and join.since is None:
            game = game_named(join.game)
            code_held = hall.lobby.quick_seat(caller.player, game.name)
            if code_held:
                return await self._join(caller, replace(join, room=code_held))
            self._check_quota(caller, None)
            host = await hall.match(game, caller.player)
        else:
            message = (
                "Name a `room`, or a `game` for a quick match. Watching and resuming need a room."
            )
            raise Refused(Code.BAD_MESSAGE, message)
        return host.obey(caller, join)

    async def _leave(self, caller: Caller, leave: commands.Leave) -> None:
        try:
            host = await self._hall.find(read_code(leave.room))
        except Refused:
            return caller.say(Ok(id=leave.id))
        if host.code in caller.replaced_in and host.code not in caller.rooms:
            return caller.say(Ok(id=leave.id))
        return host.obey(caller, leave)

    def _check_quota(self, caller: Caller, code: str | None) -> None:
        settings = self.world.settings
        if settings.dev:
            return
        rooms = caller.rooms.keys() | self._hall.lobby.rooms_of(caller.player).keys()
        if code not in rooms and len(rooms) >= settings.rooms_per_player:
            message = f"You may be in {settings.rooms_per_player} rooms at once. Leave one first."
            raise Refused(Code.FORBIDDEN, message, reason="too_many_rooms")
