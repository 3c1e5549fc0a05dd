"""The front desk: who a socket is, and which room its command is for."""

from functools import partial
from typing import Protocol

from msgspec.structs import replace

from cardhall_protocol import VERSION, commands
from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Message, Ok, Welcome
from cardhall_server.cluster.matching import Matchmaker
from cardhall_server.cluster.relay import Relay
from cardhall_server.guests import Guests
from cardhall_server.hall.client import Client, Command, Door, replaced
from cardhall_server.hall.codes import no_such_room, read_code
from cardhall_server.hall.hall import Hall
from cardhall_server.room.founding import game_named
from cardhall_server.sockets.addresses import Address
from cardhall_server.world import World

# By when a join has been answered.
_JOIN_MS = 2000

Referral = tuple[Door, Command]


class Caller(Client, Protocol):
    token: str
    address: Address
    rooms: dict[str, Door]
    no_say_in: dict[str, str]
    joining: dict[str, int]


class Desk:
    def __init__(self, world: World, guests: Guests, hall: Hall, relay: Relay) -> None:
        self.world = world
        self.relay = relay
        self._guests = guests
        self._hall = hall
        self._matchmaker = Matchmaker(world)

    async def serve(self, caller: Caller, command: commands.Command) -> Message | Referral:
        """The reply; or else the door to take the command to, before anything is awaited."""
        match command:
            case commands.Hello():
                return await self._welcome(caller, command)
            case _ if not caller.player:
                raise Refused(Code.HELLO_FIRST, 'Say hello first: {"t": "hello", "name": "Ada"}.')
            case commands.Create():
                return Ok(id=command.id, room=await self._create(caller, command))
            case commands.Join() if command.room:
                return await self._join(caller, replace(command, game=""))
            case commands.Join():
                return await self._match(caller, command)
            case commands.Leave():
                return await self._leave(caller, command)
            case commands.RoomCommand():
                return await self._door(caller, read_code(command.room)), command
        return Ok(id=command.id, now_ms=self.world.now_ms())  # to a ping

    async def _welcome(self, caller: Caller, hello: commands.Hello) -> Welcome:
        seated_in = []
        if token := hello.token or caller.token:
            guest = self._guests.recognise(token)
            if caller.player not in ("", guest.player):
                raise Refused(
                    Code.FORBIDDEN, "A socket is one player. Open another for that token."
                )
            rooms = await self.world.store.directory.rooms_of(guest.player)
            seated_in = [room.code for room in rooms if guest.player in room.players]
        else:
            guest = self._guests.admit(hello.name)
            if not (caller.unlimited or caller.address.guests.take(self.world.now_ms())):
                raise _too_many("guests", "Your address has made too many guests. Keep your token.")
        caller.player, caller.name, caller.token = guest
        return Welcome(
            id=hello.id,
            player=guest.player,
            name=guest.name,
            token=guest.token,
            version=VERSION,
            now_ms=self.world.now_ms(),
            rooms=seated_in,
        )

    async def _create(self, caller: Caller, create: commands.Create) -> str:
        if create.deal is not None and not self.world.settings.dev:
            raise Refused(
                Code.FORBIDDEN, "Only a server started with --dev takes a stacked `deal`."
            )
        if await self._at_quota(caller, self._hall.code_of(create, caller.player)):
            raise self._over_quota()
        return await self._make_room(caller, create)

    async def _make_room(self, caller: Caller, create: commands.Create) -> str:
        if not (caller.unlimited or caller.address.rooms.take(self.world.now_ms())):
            raise _too_many("new_rooms", "Your address has made too many rooms. Wait a little.")
        return await self._hall.create(create, caller.player)

    async def _join(self, caller: Caller, join: commands.Join) -> Referral:
        code = read_code(join.room)
        _check_not_replaced(caller, code, join)
        if await self._at_quota(caller, code):
            raise self._over_quota()
        door = await self._door(caller, code)
        if not caller.unlimited:
            caller.joining[code] = self.world.now_ms()
        return door, join

    async def _match(self, caller: Caller, join: commands.Join) -> Referral:
        if not join.game or join.watch or join.since is not None:
            message = "Name a `room`, or a `game` for a quick match. To watch or resume, a room."
            raise Refused(Code.BAD_MESSAGE, message)
        game = game_named(join.game)
        make = partial(self._make_room, caller, commands.Create(game=game.name))
        at_quota = await self._at_quota(caller, "")
        code = await self._matchmaker.table_for(game, caller.player, None if at_quota else make)
        if code is None:
            raise self._over_quota()
        _check_not_replaced(caller, code, join)
        try:
            door = await self.relay.door(caller, code)
        except Refused:
            door = None
        if door is None or code in self._hall.closed_lately:
            await self._matchmaker.unlist(game, code)
            raise unavailable()
        return door, join

    async def _leave(self, caller: Caller, leave: commands.Leave) -> Ok | Referral:
        try:
            code = read_code(leave.room)
            has_no_say = code in caller.no_say_in and code not in caller.rooms
            door = None if has_no_say else await self._door(caller, code)
        except Refused:
            door = None
        return Ok(id=leave.id) if door is None else (door, leave)

    async def _door(self, caller: Caller, code: str) -> Door:
        """After too many wrong codes right ones are refused too, or guessing could just go on."""
        wrong_codes = caller.address.wrong_codes
        may_guess = caller.unlimited or wrong_codes.has_some(self.world.now_ms())
        if not may_guess and code not in await self._rooms_of(caller):
            raise _too_many("wrong_codes", "Your address has tried too many wrong room codes.")
        door = await self.relay.door(caller, code)
        if door is None:
            wrong_codes.take(self.world.now_ms())
            raise no_such_room(code)
        return door

    async def _rooms_of(self, caller: Caller) -> set[str]:
        listed = await self.world.store.directory.rooms_of(caller.player)
        return {*caller.rooms, *(room.code for room in listed)}

    async def _at_quota(self, caller: Caller, code: str) -> bool:
        if caller.unlimited or code in caller.rooms:
            return False
        rooms = await self._rooms_of(caller)
        most, since_ms = self.world.settings.rooms_per_player, self.world.now_ms() - _JOIN_MS
        caller.joining = {room: ms for room, ms in caller.joining.items() if ms > since_ms}
        if code in rooms or code in caller.joining:
            return False
        if len(rooms) < most <= len(rooms.union(caller.joining)):
            raise _too_many("joins", "Wait for the replies to your other joins.")
        return len(rooms) >= most

    def _over_quota(self) -> Refused:
        most = self.world.settings.rooms_per_player
        message = f"You may have {most} rooms, counting any that you made and nobody has joined."
        return Refused(Code.FORBIDDEN, message, reason="too_many_rooms")


def _check_not_replaced(caller: Caller, code: str, join: commands.Join) -> None:
    if caller.no_say_in.get(code) == "replaced" and not join.watch:
        raise replaced()


def _too_many(what: str, message: str) -> Refused:
    return Refused(Code.RATE_LIMITED, message, reason=f"too_many_{what}", retry_after_ms=5000)
