"""A rolling upgrade and a roll-back, on an old and a new node that share a Redis."""

import asyncio
from contextlib import AsyncExitStack
from signal import SIGKILL, SIGTERM

from support.waiting import until
from upgrade.differences import assert_compatible
from upgrade.history import check_history
from upgrade.http_play import play_over_http
from upgrade.tables import Table

SHORT_ROUNDS = {"bluff": {"max_turns": 16}}
# The fields of a snapshot that a change of owner must leave as they were.
LASTING = ("options", "round", "view", "prompt", "commitment", "started", "last_round")


class Rollout:
    """The stages in tsurvivor order. Each ends by reporting what it showed, or else raises."""

    def __init__(self, old, new, report):
        self.old, self.new, self.report = old, new, report
        self.tables = []

    async def run(self):
        old, new = self.old, self.new
        async with AsyncExitStack() as stack:
            await self._until_both_are_listed()
            games = [game for game in await old.games() if game in await new.games()]
            assert games, "The two sides have no game in common."
            for owner in old, new:
                tables = [Table(game, stack) for game in games]
                await self._relay(tables, owner)
                self.tables += tables
            for signal in SIGTERM, SIGKILL:
                for stopped in old, new:
                    await self._take_over(stopped, signal)
            await _for_each(self.tables, lambda table: table.finish_round(deal_again=False))
            compared = sum([await check_history(table, old, new) for table in self.tables])
        moves = sum(len(table.moves) for table in self.tables)
        rounds = sum(table.rounds_ended for table in self.tables)
        self.report(f"history: {moves} moves once each, {compared} steps as told, {rounds} rounds")

    async def _relay(self, tables, owner):
        relay = self._other(owner)

        async def play_through_relay(table):
            await table.open(owner, **SHORT_ROUNDS.get(table.game, {}))
            await table.add_spectator(relay, text=False)
            await table.add_spectator(relay, text=True)
            await table.play(2)
            await table.move_people_to(relay)
            await table.play(4)
            await table.chat()
            await play_over_http(table, relay)
            await table.move_people_to(relay)  # now the replaced sockets are relayed too
            await table.play(2)
            await check_history(table, self.old, self.new)

        await _for_each(tables, play_through_relay)
        await self._check_owner(tables, owner, asking=[owner, relay])
        self.report(f"{relay.name} relays to {owner.name}: {', '.join(t.game for t in tables)}")

    async def _take_over(self, stopped, signal):
        """Half of the tables are moving when the signal comes, and the others must not change."""
        survivor, tables = self._other(stopped), self.tables
        busy, idle = tables[0::2], tables[1::2]
        id = (await survivor.entry_for(stopped))["node"]
        owned = [table for table in tables if await survivor.owner_of(table.room) == id]
        assert {t.game for t in owned} == {t.game for t in tables}, f"{stopped.name} lost rooms."
        await _for_each(tables, lambda table: table.move_people_to(survivor))
        before = await _lasting_state(idle)

        async def stop(moves):
            await until(lambda: len(busy[0].moves) > moves)
            stopped.server.signal(signal)
            await until(lambda: not stopped.server.running)

        await asyncio.gather(stop(len(busy[0].moves)), _for_each(busy, lambda t: t.play(10)))
        states = {stopped: before, survivor: await _lasting_state(idle)}
        assert_compatible(states[self.old], states[self.new], "the rooms that were taken over")
        await self._check_owner(tables, survivor, asking=[survivor])

        async def play_on(table):
            for index, spectator in enumerate(table.spectators):
                if spectator.node is stopped:
                    if signal is SIGTERM:
                        assert await spectator.goodbye() == ("restart", True)
                    table.spectators[index] = await table.resume(spectator, survivor)
            await table.finish_round()
            await table.play(3)  # so that the next owner has steps to fold after a checkpoint
            await table.chat()

        await _for_each(tables, play_on)
        await asyncio.to_thread(stopped.server.start)
        await self._until_both_are_listed()
        self.report(f"{signal.name} to {stopped.name}: {survivor.name} takes {len(owned)} rooms")

    async def _until_both_are_listed(self):
        for node in self.old, self.new:
            entry = await self._other(node).entry_for(node)
            assert None not in (entry["sockets"], entry["rooms"]), f"No figures in {entry}."

    async def _check_owner(self, tables, owner, asking):
        for node in asking:
            found = {await node.owner_of(table.room) for table in tables}
            entry = await node.entry_for(owner)
            assert found == {entry["node"]}, f"The owners are {found}, not {owner.name}: {entry}"
            assert entry["rooms"] == len(tables), f"{node.name} lists {owner.name} as {entry}."

    def _other(self, node):
        return self.new if node is self.old else self.old


async def _for_each(tables, act):
    async with asyncio.TaskGroup() as group:
        for table in tables:
            group.create_task(act(table))


async def _lasting_state(tables):
    return {
        str(table): [{name: each[name] for name in LASTING} for each in await table.snapshots()]
        for table in tables
    }
