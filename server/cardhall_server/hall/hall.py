"""All the rooms of one process: making them, finding them, and loading them from the store."""

import asyncio
from itertools import count, islice

from cardhall_engine.game import Game
from cardhall_protocol.commands import Create
from cardhall_protocol.errors import Code, Refused
from cardhall_server.faults import log, log_fault
from cardhall_server.hall.codes import code_for, no_such_room
from cardhall_server.hall.commits import Commits
from cardhall_server.hall.host import Host
from cardhall_server.hall.lobby import Lobby
from cardhall_server.room import stored
from cardhall_server.room.founding import found
from cardhall_server.room.room import Room
from cardhall_server.store.base import StoreError
from cardhall_server.world import World

_LOADS_AT_ONCE = 16
_RELOAD_PAUSE_SECONDS = 0.2


class Hall:
    def __init__(self, world: World, signing_key: bytes) -> None:
        self.lobby = Lobby()
        self.commits = Commits(world)
        self.hosts: dict[str, Host] = {}
        self._world = world
        self._signing_key = signing_key
        self._loads: dict[str, asyncio.Task[Host | None]] = {}
        self._astray: dict[Host, None] = {}
        # For each game, the table that is being made for quick matches, and its seats unspoken for.
        self._coming: dict[str, tuple[asyncio.Task[str], int]] = {}

    async def open(self) -> None:
        """Load every live room, so that those which only wait on a clock go on too."""
        codes = await self._world.store.live_rooms()
        for start in range(0, len(codes), _LOADS_AT_ONCE):
            loads = map(self.find, codes[start : start + _LOADS_AT_ONCE])
            for outcome in await asyncio.gather(*loads, return_exceptions=True):
                if isinstance(outcome, StoreError):
                    raise outcome

    def code_of(self, create: Create, player: str) -> str | None:
        """The room that an earlier `create` with this key most likely made."""
        return (
            None if create.key == "" else code_for(self._signing_key, f"{player}|{create.key}", 0)
        )

    async def create(self, create: Create, player: str) -> str:
        world = self._world
        key = world.random.randbytes(16).hex() if create.key == "" else create.key
        founding = f"{player}|{key}"
        for attempt in count():
            code = code_for(self._signing_key, founding, attempt)
            state = found(code, create, player, world.random, world.now_ms())
            if await world.store.create(code, founding, stored.encode(state)):
                break
        await self.find(code)
        return code

    async def find(self, code: str) -> Host:
        """A closed room is found too, while its journal is kept, for the sake of late resumes."""
        host = self.hosts.get(code)
        if host is None:
            if code not in self._loads:
                self._loads[code] = self._world.spawn(self._load(code))
            host = await asyncio.shield(self._loads[code])
        if host is None:
            raise no_such_room(code)
        return host

    async def match(self, game: Game, player: str) -> Host:
        """A public table with a seat for this player, to be joined before anything is awaited."""
        while True:
            code = self.lobby.quick_seat(player, game.name) or self.lobby.best_open(game.name)
            if code is not None:
                return self.hosts[code]
            coming, seats = self._coming.get(game.name, (None, 0))
            if coming is None or coming.done() or seats == 0:
                coming = self._world.spawn(self.create(Create(game=game.name), player))
                seats = game.options().seats
            self._coming[game.name] = coming, seats - 1
            await asyncio.shield(coming)

    def reseated(self, host: Host) -> None:
        self.lobby.update(host.runner.state)

    def forget(self, host: Host) -> None:
        if self.hosts.get(host.code) is host:
            del self.hosts[host.code]
            self.lobby.remove(host.runner.state)

    def reload(self, host: Host) -> None:
        self.lobby.remove(host.runner.state)
        if not self._astray:
            self._world.spawn(self._reload_all())
        self._astray[host] = None

    async def _load(self, code: str) -> Host | None:
        try:
            room = await self._claim(code)
        finally:
            del self._loads[code]
        if room is None:
            return None
        host = self.hosts[code] = Host(self._world, self.commits, self, room)
        host.recover()
        return host

    async def _claim(self, code: str) -> Room | None:
        world = self._world
        claim = await world.store.claim(code)
        if claim is None:
            return None
        try:
            state = stored.restore(claim.checkpoint, claim.steps)
        except Exception as error:
            log_fault(f"Room {code} can't be loaded, and is left in the store as it is", error)
            raise Refused(Code.SERVER_ERROR, f"This server can't read room {code}.") from None
        return Room(state, claim.epoch, world.random, world.now_ms())

    async def _reload_all(self) -> None:
        """One task tries for all rooms, so that a store that is down is not asked by each."""
        while True:
            hosts = list(islice(self._astray, _LOADS_AT_ONCE))
            reloaded = await asyncio.gather(*map(self._reload, hosts))
            for host in (host for host, done in zip(hosts, reloaded, strict=True) if done):
                if host.runner.running or host.code not in self.hosts:
                    del self._astray[host]
            if not self._astray:
                log.info("Every room is back.")
                return
            if not all(reloaded):
                await asyncio.sleep(_RELOAD_PAUSE_SECONDS)

    async def _reload(self, host: Host) -> bool:
        try:
            room = await self._claim(host.code)
        except StoreError:
            return False
        except Refused:
            room = None
        if room is None:
            host.shut("removed")
        else:
            host.runner.start(room)
            host.recover()
        return True
