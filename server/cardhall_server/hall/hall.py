"""The rooms that this node owns: making them, finding them, and taking them from the store."""

import asyncio
from itertools import count, islice

from cardhall_protocol.commands import Create
from cardhall_protocol.errors import Code, Refused
from cardhall_server.hall.codes import code_for
from cardhall_server.hall.commits import Commits
from cardhall_server.hall.host import Host
from cardhall_server.hall.listings import listing_of
from cardhall_server.lease import Lease
from cardhall_server.logs import log, log_fault
from cardhall_server.room import stored
from cardhall_server.room.founding import found
from cardhall_server.room.room import Room
from cardhall_server.store.base import Claim, Created, StoreError
from cardhall_server.webhook import Webhook
from cardhall_server.world import World, outcome_of

_LOADS_AT_ONCE = 64
_RETRY_SECONDS = 0.2
_LINGER_SECONDS = 2

# Here; with the node of this name; or nowhere.
Whereabouts = Host | str | None


class Hall:
    def __init__(self, world: World, lease: Lease, signing_key: bytes, webhook: Webhook) -> None:
        self.lease = lease
        self.commits = Commits(world, lease, webhook)
        self.hosts: dict[str, Host] = {}
        # Closed rooms, kept for a moment for the leaves and resends that are on their way.
        self.closed_lately: dict[str, Host] = {}
        self._world = world
        self._signing_key = signing_key
        self._loads: dict[str, asyncio.Task[Whereabouts]] = {}
        self._to_load: dict[str, None] = {}
        self._loading = False
        self._unreadable: set[str] = set()

    def code_of(self, create: Create, player: str) -> str:
        """The room that an earlier `create` with this key most likely made."""
        return code_for(self._signing_key, _founding(player, create.key), 0)

    async def create(self, create: Create, player: str) -> str:
        world = self._world
        if len(self.hosts) >= world.settings.rooms_per_node and not world.settings.dev:
            message = "This server has as many rooms as it may. Try again later."
            raise Refused(Code.RATE_LIMITED, message, reason="server_full", retry_after_ms=5000)
        key = world.random.randbytes(16).hex() if create.key == "" else create.key
        founding = _founding(player, key)
        codes = (code_for(self._signing_key, founding, attempt) for attempt in count())
        while True:
            code = next(codes)
            state = found(code, create, player, world.random, world.now_ms())
            term = self._term()
            try:
                checkpoint = stored.encode(state)
                created = await world.store.journal.create(
                    code, founding, checkpoint, self.lease.node
                )
                if created is Created.BY_ANOTHER:
                    continue
                if created is Created.BEFORE:
                    return code
                log.info("room_opened", extra={"room": code, "game": state.game_name})
                listing = listing_of(state, epoch=1)
                await world.store.directory.post([listing])
                if self._term() == term and code not in self.hosts and code not in self._loads:
                    room = Room(state, 1, world.random, world.now_ms())
                    self._host(room).recover(listed=listing)
                return code
            finally:
                # Whatever went wrong, the store may now have this node as the room's owner.
                self.load_soon(code)

    async def find(self, code: str) -> Whereabouts:
        """A closed room is found too, while its journal is kept, for the sake of late resumes."""
        if not self.lease.given_up:
            return self.here(code) or await outcome_of(self._load_once(code))
        owner = await self._world.store.journal.owner(code)
        if owner not in self.lease.alive or owner == self.lease.node:
            raise StoreError("no other node has taken the room yet")
        return owner

    def here(self, code: str) -> Host | None:
        return self.hosts.get(code) or self.closed_lately.get(code)

    def load_soon(self, code: str) -> None:
        """Take the room, unless it is running here or a live node has it. Tries until it knows."""
        if self._runs(code) or code in self._unreadable or self.lease.given_up:
            return
        self._to_load[code] = None
        if not self._loading:
            self._loading = True
            self._world.spawn(self._load_all())

    def doubt_all(self) -> None:
        """The lease has lapsed, so any room may have been taken, and its clocks ran for nothing."""
        for host in self.hosts.values():
            host.runner.stop()
            self.load_soon(host.code)

    def let_go_of_all(self) -> None:
        self._to_load.clear()
        for host in list(self.hosts.values()):
            host.runner.stop()
            host.shut(moved=True)

    def forget(self, host: Host) -> None:
        if self.hosts.get(host.code) is host:
            del self.hosts[host.code]
            if host.runner.running:
                self.closed_lately[host.code] = host
                loop = asyncio.get_running_loop()
                loop.call_later(_LINGER_SECONDS, self.closed_lately.pop, host.code, None)

    def _runs(self, code: str) -> bool:
        return code in self.hosts and self.hosts[code].runner.running

    def _term(self) -> int:
        if not self.lease.holds(self._world.now_ms()):
            raise StoreError("this node has no lease")
        return self.lease.term

    def _host(self, room: Room) -> Host:
        host = self.hosts[room.state.code] = Host(self._world, self.lease, self.commits, self, room)
        return host

    async def _load_all(self) -> None:
        """One task tries for all rooms, so that a store that is down is not asked by each."""
        while codes := list(islice(self._to_load, _LOADS_AT_ONCE)):
            failed = not self.lease.holds(self._world.now_ms())
            if not failed:
                for code in codes:
                    del self._to_load[code]
                loads = [self._load_once(code) for code in codes if not self._runs(code)]
                outcomes = await asyncio.gather(*loads, return_exceptions=True)
                failed = any(isinstance(outcome, StoreError) for outcome in outcomes)
            if failed:
                await asyncio.sleep(_RETRY_SECONDS)
        self._loading = False

    def _load_once(self, code: str) -> asyncio.Task[Whereabouts]:
        if code not in self._loads:
            self._loads[code] = self._world.spawn(self._load(code, self._term()))
        return self._loads[code]

    async def _load(self, code: str, term: int) -> Whereabouts:
        lease = self.lease
        try:
            claim = await self._world.store.journal.claim(code, lease.node, lease.alive)
            if self._term() != term:
                raise StoreError("this node's lease lapsed meanwhile")
        except StoreError:
            self.load_soon(code)
            raise
        finally:
            del self._loads[code]
        if isinstance(claim, Claim):
            return self._start(code, claim)
        if stopped := self.hosts.get(code):
            stopped.shut(moved=claim is not None)
        return claim

    def _start(self, code: str, claim: Claim) -> Host:
        world, host = self._world, self.hosts.get(code)
        try:
            state = stored.restore(claim.checkpoint, claim.steps)
        except Exception as error:
            log_fault("room_unreadable", error, room=code)
            self._unreadable.add(code)
            if host:
                host.shut(moved=False)
            raise Refused(Code.SERVER_ERROR, f"This server can't read room {code}.") from None
        room = Room(state, claim.epoch or state.epoch, world.random, world.now_ms())
        if host:
            host.runner.start(room)
        elif claim.epoch:
            world.meters.takeovers += 1
            log.info("room_taken_over", extra={"room": code, "seq": state.seq})
        host = host or self._host(room)
        host.recover(listed=None if claim.epoch else listing_of(state, room.epoch))
        return host


def _founding(player: str, key: str | int) -> str:
    # Both are the player's own text, so the length says where one ends.
    return f"{len(player)}|{player}|{key}"
