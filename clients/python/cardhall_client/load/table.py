"""Plays one table of a load test, and times its moves."""

import asyncio
import random
from contextlib import AsyncExitStack
from dataclasses import asdict
from time import perf_counter

from cardhall_client import (
    Client,
    Detached,
    Disconnected,
    MatchOver,
    Offer,
    Prompt,
    Refused,
    Room,
    RoomClosed,
    RoundOver,
    TimedOut,
    connect,
)
from cardhall_client.load.plan import Lineup, Plan
from cardhall_client.load.player import AnyMove, Player
from cardhall_client.load.tally import Tally
from cardhall_protocol.errors import Code

_CONNECT_TRIES = 4
_PATIENCE_SECONDS = 20
_LEAVE_PATIENCE_SECONDS = 8


class WorkerState:
    """The state that all tables of one worker process share."""

    def __init__(self, plan: Plan, lineup: Lineup, url: str) -> None:
        self.plan, self.lineup, self.url = plan, lineup, url
        self.rules = plan.rules  # which loads a studio's game into this process
        self.player = Player(lineup.moves)
        self.tally = Tally()
        self.measuring = False
        self.over = asyncio.Event()


class BotTable:
    """One table of bots in a load test, each on a socket of its own."""

    def __init__(self, worker: WorkerState, number: int) -> None:
        self._worker = worker
        seats = worker.lineup.seats
        self._tokens = worker.lineup.logins[number * seats : (number + 1) * seats]
        self._think_seconds = worker.plan.think_ms / 1000
        self._think_lock = asyncio.Lock()
        self._next_move_at = 0.0
        self._moved_at = perf_counter()
        # When the latest answer to each of the last two prompts was sent, by the prompt's number.
        self._answered_at: dict[int, float] = {}
        self._clients: list[Client] = []

    async def play(self) -> None:
        """Sit down, play until the test is over, and leave. Whatever goes wrong is counted."""
        tally, seated = self._worker.tally, False
        try:
            async with AsyncExitStack() as stack:
                rooms = await self._sit_down(stack)
                tally.counts["seated"] += 1
                seated, self._moved_at = True, perf_counter()
                async with asyncio.TaskGroup() as group:
                    seats = [group.create_task(self._play_seat(room)) for room in rooms]
                    await self._worker.over.wait()
                    for seat in seats:
                        seat.cancel()
                if perf_counter() - self._moved_at > 10 + 2 * self._think_seconds:
                    tally.errors["stalled"] += 1
                async with asyncio.timeout(_LEAVE_PATIENCE_SECONDS):
                    for room in rooms:
                        await room.leave()
        except* Exception as failures:
            tally.errors[_kind_of(failures.exceptions[0])] += 1
        tally.counts["unseated"] += not seated
        for client in self._clients:
            stats = asdict(client.stats)
            tally.errors.update(gap=stats.pop("gaps"), missing_reply=stats.pop("missing_replies"))
            tally.counts.update(stats)

    async def _sit_down(self, stack: AsyncExitStack) -> list[Room]:
        lineup = self._worker.lineup
        for seat in range(lineup.seats):
            self._clients.append(await self._connect(stack, seat))
        # The seats of a table think in turn, and none should time out for that.
        clock = max(20, 2 * lineup.seats * self._think_seconds)
        options = {"turn_seconds": clock, "object_seconds": clock} | lineup.options
        code = await self._clients[0].create(lineup.game, options, private=True)
        return [await client.join(code) for client in self._clients]

    async def _connect(
        self, stack: AsyncExitStack, seat: int, tries: int = _CONNECT_TRIES
    ) -> Client:
        try:
            name, token = f"Load {seat + 1}", self._tokens[seat]
            client = connect(
                self._worker.url, name=name, token=token, patience_seconds=_PATIENCE_SECONDS
            )
            return await stack.enter_async_context(client)
        except Disconnected as error:
            self._worker.tally.counts["failed_connects"] += 1
            if tries == 1 or error.code:
                raise
        await asyncio.sleep(random.uniform(0.2, 1))
        return await self._connect(stack, seat, tries - 1)

    async def _play_seat(self, room: Room) -> None:
        worker, last_offer = self._worker, 0
        await room.ready()
        async for event in room:
            match event:
                case Prompt():
                    await self._answer(room, event)
                case Offer() if event.prompt != last_offer:
                    last_offer = event.prompt
                    await self._take(room, event)
                case MatchOver():
                    worker.tally.counts["matches"] += room.seat == 0
                case RoundOver():
                    worker.tally.counts["rounds"] += room.seat == 0
                    self._answered_at.clear()
                    await room.ready()
                case TimedOut() if event.seat == room.seat:
                    worker.tally.errors["timed_out"] += 1
                case Detached() | RoomClosed():
                    worker.tally.errors["put_out"] += 1

    async def _answer(self, room: Room, prompt: Prompt) -> None:
        self._note_arrival(prompt)
        if self._think_seconds:
            await self._think(room, prompt)
        if room.prompt is not prompt or await self._try(room, prompt) or room.prompt is not prompt:
            return
        try:
            await self._send(room, prompt, prompt.default)
        except Refused:
            # A move out of turn has changed the prompt and its default. The new one is on its way.
            if room.prompt is prompt:
                raise

    async def _take(self, room: Room, offer: Offer) -> None:
        if room.offer and room.offer.prompt == offer.prompt:
            await self._try(room, offer)

    async def _try(self, room: Room, asked: Prompt | Offer) -> bool:
        """Send the player's choice. False if it made none, or guessed wrong."""
        worker = self._worker
        move, is_guess = worker.player.choose(room.state, asked)
        seq = room.state.seq
        if move is None:
            return False
        try:
            await self._send(room, asked, move)
        except Refused as refusal:
            # A prompt or an offer may stay open while another seat's move makes this one wrong.
            if refusal.code == Code.ILLEGAL_MOVE and room.state.seq > seq:
                return False
            if not is_guess or refusal.code not in (Code.ILLEGAL_MOVE, Code.BAD_MESSAGE):
                raise
            worker.tally.counts["wrong_guesses"] += 1
            return False
        return True

    async def _send(self, room: Room, asked: Prompt | Offer, move: AnyMove) -> None:
        worker = self._worker
        sent = self._answered_at[asked.prompt] = perf_counter()
        taken = await room.move(asked, move)
        self._moved_at = perf_counter()
        if taken and worker.measuring:
            worker.tally.counts["moves"] += 1
            worker.tally.reply.record(self._moved_at - sent)

    def _note_arrival(self, prompt: Prompt) -> None:
        """Time a prompt from the last answer that was sent to the prompt before it."""
        earlier = max((number for number in self._answered_at if number < prompt.prompt), default=0)
        if earlier:
            self._answered_at = {n: at for n, at in self._answered_at.items() if n >= earlier}
            if self._worker.measuring:
                self._worker.tally.prompt.record(perf_counter() - self._answered_at[earlier])

    async def _think(self, room: Room, prompt: Prompt) -> None:
        """Wait for the think time before a move.

        Seats that are asked together take turns, so a table's pace is the same in every game.
        """
        async with self._think_lock:
            if not self._next_move_at:
                self._next_move_at = perf_counter() + random.uniform(0, self._think_seconds)
            await asyncio.sleep(self._next_move_at - perf_counter())
            if room.prompt is prompt:
                self._next_move_at = perf_counter() + self._think_seconds * random.uniform(0.5, 1.5)


def _kind_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "could_not_leave"
    if isinstance(error, Refused):
        return error.reason or error.code
    return (
        (error.code or "disconnected") if isinstance(error, Disconnected) else type(error).__name__
    )
