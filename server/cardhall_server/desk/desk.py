"""The front desk: who a caller is, and which room its command is for."""

from functools import partial
from typing import Protocol

from msgspec.structs import replace

from cardhall_protocol import VERSION, commands
from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Message, Ok, Welcome
from cardhall_server.cluster.matching import Matchmaker
from cardhall_server.cluster.relay import Relay
from cardhall_server.desk.addresses import Address
from cardhall_server.desk.guests import Guests, Identity
from cardhall_server.desk.studio import Studio
from cardhall_server.hall.client import Client, Command, Door, replaced
from cardhall_server.hall.codes import no_such_room, read_code
from cardhall_server.hall.hall import Hall
from cardhall_server.room.founding import Charter, game_named
from cardhall_server.store.base import Listing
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
    def __init__(
        self, world: World, guests: Guests, studio: Studio | None, hall: Hall, relay: Relay
    ) -> None:
        self.world = world
        self.relay = relay
        self._guests = guests
        self._studio = studio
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
                return await self.door_to_join(caller, command), replace(command, game="")
            case commands.Join():
                return await self.match(caller, command), command
            case commands.Leave():
                return await self._leave(caller, command)
            case commands.RoomCommand():
                return await self.door(caller, read_code(command.room)), command
        return Ok(id=command.id, now_ms=self.world.now_ms())  # to a ping

    def recognise(self, token: str) -> Identity:
        guests = self.world.settings.guests
        if guests and (guest := self._guests.recognise(token)):
            return guest
        if self._studio:
            return self._studio.recognise(token)
        message = "This server did not issue that token. Give a `name` instead, for a new one."
        raise Refused(Code.BAD_TOKEN, message)

    def admit(self, address: Address, name: str) -> Identity:
        if not self.world.settings.guests:
            message = "This server takes no guests. Sign in, and give that `token`."
            raise Refused(Code.FORBIDDEN, message, reason="no_guests")
        guest = self._guests.admit(name)
        if not (address.unlimited or address.guests.take(self.world.now_ms())):
            raise too_many("guests", "Your address has made too many guests. Keep your token.")
        return guest

    async def seats_of(self, player: str) -> list[Listing]:
        rooms = await self.world.store.directory.rooms_of(player)
        return [room for room in rooms if player in room.players]

    async def _welcome(self, caller: Caller, hello: commands.Hello) -> Welcome:
        seats = []
        if token := hello.token or caller.token:
            who = self.recognise(token)
            if caller.player not in ("", who.player):
                raise Refused(
                    Code.FORBIDDEN, "A socket is one player. Open another for that token."
                )
            seats = await self.seats_of(who.player)
        else:
            who = self.admit(caller.address, hello.name)
        caller.player, caller.name, caller.token = who
        return Welcome(
            id=hello.id,
            player=who.player,
            name=who.name,
            token=who.token,
            version=VERSION,
            now_ms=self.world.now_ms(),
            rooms=[room.code for room in seats],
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
            raise too_many("new_rooms", "Your address has made too many rooms. Wait a little.")
        return await self._hall.create(create, caller.player)

    async def door_to_join(self, caller: Caller, join: commands.Join) -> Door:
        code = read_code(join.room)
        _check_not_replaced(caller, code, join)
        if await self._at_quota(caller, code):
            raise self._over_quota()
        door = await self.door(caller, code)
        if not caller.unlimited:
            caller.joining[code] = self.world.now_ms()
        return door

    async def match(
        self, caller: Caller, join: commands.Join, charter: Charter | None = None
    ) -> Door:
        """A quick match: at a table with the default options, or else at one of the charter's."""
        if not join.game or join.watch or join.since is not None:
            message = "Name a `room`, or a `game` for a quick match. To watch or resume, a room."
            raise Refused(Code.BAD_MESSAGE, message)
        game = game_named(join.game)
        charter = charter or Charter(game=game.name, queue=game.name)
        queue, seats = charter.queue, game.options().seats
        make = partial(self._make_room, caller, charter)
        at_quota = await self._at_quota(caller, "")
        code = await self._matchmaker.table_for(
            queue, seats, caller.player, None if at_quota else make
        )
        if code is None:
            raise self._over_quota()
        _check_not_replaced(caller, code, join)
        try:
            door = await self.relay.door(caller, code)
        except Refused:
            door = None
        if door is None or code in self._hall.closed_lately:
            await self._matchmaker.unlist(queue, code)
            raise unavailable()
        return door

    async def _leave(self, caller: Caller, leave: commands.Leave) -> Ok | Referral:
        try:
            code = read_code(leave.room)
            has_no_say = code in caller.no_say_in and code not in caller.rooms
            door = None if has_no_say else await self.door(caller, code)
        except Refused:
            door = None
        return Ok(id=leave.id) if door is None else (door, leave)

    async def door(self, caller: Caller, code: str) -> Door:
        """After too many wrong codes right ones are refused too, or guessing could just go on."""
        wrong_codes = caller.address.wrong_codes
        may_guess = caller.unlimited or wrong_codes.has_some(self.world.now_ms())
        if not may_guess and code not in await self._rooms_of(caller):
            raise too_many("wrong_codes", "Your address has tried too many wrong room codes.")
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
            raise too_many("joins", "Wait for the replies to your other joins.")
        return len(rooms) >= most

    def _over_quota(self) -> Refused:
        most = self.world.settings.rooms_per_player
        message = f"You may have {most} rooms, counting any that you made and nobody has joined."
        return Refused(Code.FORBIDDEN, message, reason="too_many_rooms")


def _check_not_replaced(caller: Caller, code: str, join: commands.Join) -> None:
    if caller.no_say_in.get(code) == "replaced" and not join.watch:
        raise replaced()


def too_many(what: str, message: str, retry_after_ms: int = 5000) -> Refused:
    return Refused(Code.RATE_LIMITED, message, f"too_many_{what}", retry_after_ms)
