"""The simulation, with seekers for its players."""

import asyncio
from contextlib import suppress

from cardhall_server.database.errors import DatabaseAway
from cardhall_server.matchmaking.matchmaker import Matchmaker
from cardhall_server.store.memory import memory_store
from support.simulated_players import Lost, SimulatedPlayer, Wire
from support.simulation import NODES, Machine, Simulation


class AbsentDatabase:
    """A real one runs on threads, which virtual time can't wait for."""

    async def read(self, *args):
        raise DatabaseAway("simulated")


class SimulatedSeeker(SimulatedPlayer):
    """Remembers the tables that it is sent to, and what happens at them."""

    def __init__(self, simulation):
        super().__init__(simulation, None, "player")
        self.matched, self.closed, self.dealt = [], {}, set()

    async def connect(self, machine):
        node = machine.node
        if not node.dispatcher.matchmaker:
            node.dispatcher.matchmaker = Matchmaker(node.membership.router, AbsentDatabase())
        self.wire = Wire(self.simulation, machine, self)
        welcome = await self.do("hello", name="Sim", token=self.token)
        self.token, self.id = welcome["token"], welcome["player"]
        return welcome["rooms"]

    async def do(self, t, **fields):
        return await self._insist(t, **fields)

    async def seek(self, game="paodekuai", seats=2, **fields):
        assert (await self.do("seek", game=game, seats=seats, **fields))["t"] == "ok"

    async def live(self, **criteria):
        """Seek, and come to each table, until it is dealt in at one."""
        simulation = self.simulation
        while not self.dealt:
            await asyncio.sleep(simulation.random.uniform(0.01, 0.5))
            if serving := [machine for machine in simulation.machines if machine.serving]:
                with suppress(Lost):
                    await self._seek_until_dealt(simulation.random.choice(serving), criteria)
                if not self.dealt:
                    self.wire.break_()

    async def _seek_until_dealt(self, machine, criteria):
        told = len(self.matched)
        for room in sorted({*await self.connect(machine), *self.matched[-1:]}):
            reply = await self.do("join", room=room, ready=True)
            while reply["t"] == "snapshot" and room not in self.closed and not self.dealt:
                await self._idle()
        if not self.dealt:
            await self.seek(**criteria)
        while not self.dealt:
            if told < len(self.matched):
                told = len(self.matched)
                await self.do("join", room=self.matched[-1], ready=True)
            else:
                await self._idle()

    async def _idle(self):
        if not await self._woken_within(4):
            await self.do("ping")

    def hear(self, wire, message):
        if wire is not self.wire:
            return
        if message["t"] == "matched":
            self.matched.append(message["room"])
        elif message["t"] == "snapshot" and message["round"]:
            self.dealt.add(message["room"])
        elif message["t"] == "snapshot" and message["closed"]:
            self.closed[message["room"]] = None
        for event in message.get("events", ()):
            if event["t"] == "round_start":
                self.dealt.add(message["room"])
            elif event["t"] == "room_closed":
                self.closed[message["room"]] = event["reason"]
        if "id" in message:
            self.inbox[message["id"]] = message
        self.woken.set()


class Seeking(Simulation):
    """Runs `story(simulation)` on three nodes."""

    def __init__(self, story, seed=0):
        super().__init__(seed)
        self._story, self.players = story, []

    async def _main(self):
        self.machines = [Machine(self, f"place{number}") for number in range(NODES)]
        await asyncio.sleep(1)
        await self._story(self)
        assert (
            self.failures + [t.exception() for t in self.tasks if t.done() and t.exception()] == []
        )
        assert not any(machine.node.context.failed.is_set() for machine in self.machines)

    async def seeker(self, node, token=None, **criteria):
        seeker = SimulatedSeeker(self)
        seeker.token = token
        await seeker.connect(self.machines[node])
        await seeker.seek(**criteria)
        return seeker

    async def until(self, condition, seconds):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(0.05)

    async def table_of(self, *seekers, count=1, seconds=5):
        await self.until(lambda: all(len(each.matched) >= count for each in seekers), seconds)
        (room,) = {each.matched[-1] for each in seekers}
        return room

    def owner_of(self, room):
        (owner,) = [m for m in self.machines if m.serving and room in m.node.registry.rooms]
        return owner

    def empty_the_store(self):
        empty = memory_store(10_000, 10**6, self.now_ms)
        for part in "journal", "directory", "tickets":
            vars(getattr(self.store, part)).update(vars(getattr(empty, part)))
        self.store.broker._leases.clear()
