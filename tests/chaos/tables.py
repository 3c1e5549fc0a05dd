"""Tables of bots that keep account of all that they are told."""

import asyncio
import random
from collections import Counter
from time import monotonic

from msgspec.structs import replace

from cardhall_client import Prompt, RoundOver, TimedOut, connect
from cardhall_engine.parsing import default_of
from cardhall_engine.registry import GAMES
from cardhall_server.room import serialization
from cardhall_server.room.records import Answered
from cardhall_server.room.views import step_for
from chaos.witness import Witness, digest
from support import jumble

THINK_SECONDS = 1.5
# Three pauses in a row still fit in the thinking time, and so don't count as waiting.
PAUSE_SECONDS = 0.2


def choose_move(game, room):
    if game.is_script:
        return random.choice(room.prompt.choices)
    typed = replace(room.prompt, default=default_of(game, room.prompt))
    return game.bots["normal"](room.view, typed, random)


class Table:
    def __init__(self, game):
        self.game = jumble.GAME if game == "jumble" else GAMES[game]
        self.think_seconds = THINK_SECONDS
        self.clients, self.rooms, self.playing = [], [], []
        self.acknowledged, self.witnesses = set(), []
        self.rounds = self.timed_out = 0
        self.moved_at, self.longest_pause = monotonic(), 0
        self.timed = None  # while replies are timed, a list for the moves that are sent

    @property
    def seq(self):
        return max(room.state.seq for room in self.rooms)

    async def sit_down(self, url, stack):
        for token in self._tokens():
            connecting = connect(url, token=token, patience_seconds=120)
            self.clients.append(await stack.enter_async_context(connecting))
        self.code = await self._create(url)
        for client in self.clients:
            room = await client.join(self.code)
            self.rooms.append(room)
            self.witnesses.append(Witness(client, room))
            self.playing.append(asyncio.create_task(self._play(room)))

    def _tokens(self):
        return [""] * (3 if self.game.name == "doudizhu" else 4)

    async def _create(self, url):
        options = {"seats": len(self.clients), "pause_seconds": PAUSE_SECONDS}
        return await self.clients[0].create(self.game.name, options, private=True)

    async def _play(self, room):
        await asyncio.sleep(random.uniform(0, self.think_seconds))
        await room.ready()
        async for event in room:
            if isinstance(event, Prompt) and event is room.prompt:
                await self._answer(room)
            elif isinstance(event, RoundOver):
                self.rounds += room.seat == 0
                await room.ready()
            elif isinstance(event, TimedOut):
                self.timed_out += event.seat == room.seat
        return f"its last event in {self.game.name} was {event}"

    async def _answer(self, room):
        await asyncio.sleep(self.moved_at + self.think_seconds - monotonic())
        if prompt := room.prompt:
            moving = asyncio.create_task(self._move(room, prompt, choose_move(self.game, room)))
            if self.timed is not None:
                self.timed.append(moving)
            await moving

    async def _move(self, room, prompt, move):
        """Gives the seconds until its reply."""
        sent_at = monotonic()
        if await room.move(prompt, move):
            self._note_move(room.seat, prompt)
        return monotonic() - sent_at

    def _note_move(self, seat, prompt):
        now = monotonic()
        self.acknowledged.add((seat, prompt.prompt))
        self.longest_pause = max(self.longest_pause, now - self.moved_at - self.think_seconds)
        self.moved_at = now

    def has_recovered(self, since):
        """It has moved, and every seat has been told of that."""
        return self.moved_at > since and len({room.state.seq for room in self.rooms}) == 1

    def audit(self, stored_steps):
        """Hold what the clients were told against the journal."""
        steps = {step.seq: step for step in serialization.decode_steps(self.game, stored_steps)}
        records = (record for step in steps.values() for record in step.records)
        answers = Counter((r.seat, r.prompt) for r in records if isinstance(r, Answered))
        untrue = sum(
            seq not in steps or digest(step_for(witness.player, steps[seq], self.code)) != told
            for witness in self.witnesses
            for seq, told in witness.told
        )
        # A client counts a step that comes twice, or out of order, as a gap.
        gaps = sum(client.stats.gaps for client in self.clients)
        return Counter(
            acknowledged=len(self.acknowledged),
            steps_compared=sum(len(witness.told) for witness in self.witnesses),
            lost=len(self.acknowledged - answers.keys()) + untrue,
            repeated=answers.total() - len(answers) + gaps,
            leaked=sum(witness.leaks for witness in self.witnesses),
            rounds=self.rounds,
            reconnects=sum(client.stats.reconnects for client in self.clients),
        )
