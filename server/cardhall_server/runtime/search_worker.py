"""A process that runs bots' searches, one at a time and at a low priority.

It is a fork of the node, and so has every game that the node has, however that was loaded.
"""

import asyncio
import gc
import os
import signal
import socket
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from random import Random
from typing import Any, NamedTuple, NoReturn

from msgspec import msgpack, to_builtins

from cardhall_engine.game import Game, Searcher
from cardhall_engine.limits import MOST_CALL_MS
from cardhall_engine.messages import Offer
from cardhall_server.room.search import SearchJob, SearchOutcome
from cardhall_server.runtime.forks import TO_PARENT, isolate
from cardhall_server.telemetry.logs import describe

# For a search that blocks. It is long, as a loaded machine may keep the worker waiting.
_MOST_SECONDS = 10
_NICENESS = 10
_LENGTH_BYTES = 4  # before each message, as a `Connection` frames it


class Report(NamedTuple):
    """What came of a search, what it cost, and what it raised, as the log describes that."""

    outcome: SearchOutcome
    cpu_seconds: float
    fault: dict[str, Any] | None = None


class SearchWorker:
    """The node's end of a worker. The process starts with the first search, and after a loss."""

    def __init__(self) -> None:
        self.pid: int | None = None
        self._games: list[Game] = []

    async def search(self, game: Game, job: SearchJob, seconds: float) -> Report:
        """Raises `OSError` or `EOFError` if the process ends or hangs. Then `stop` it."""
        if game not in self._games:
            self._games.append(game)
            self.stop()  # it may be older than the game
        if self.pid is None or self._reader.at_eof():
            await self._start()
        message = msgpack.encode((self._games.index(game), job, seconds))
        self._writer.write(len(message).to_bytes(_LENGTH_BYTES) + message)
        async with asyncio.timeout(_MOST_SECONDS):
            length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
            return msgpack.decode(await self._reader.readexactly(length), type=Report)

    def stop(self) -> None:
        if self.pid is not None:
            self._writer.close()
            os.kill(self.pid, signal.SIGKILL)
            asyncio.get_running_loop().run_in_executor(None, os.waitpid, self.pid, 0)
            self.pid = None

    async def _start(self) -> None:
        self.stop()
        ours, theirs = socket.socketpair()
        with theirs:
            self._reader, self._writer = await asyncio.open_connection(sock=ours)
            self.pid = os.fork()
            if self.pid == 0:
                _serve(self._games, theirs.fileno())


def run_search(game: Game, job: SearchJob, time_used: Callable[[], float]) -> SearchOutcome:
    table, searcher = msgpack.decode(job.table, type=game.table), game.bots[job.level]
    assert isinstance(searcher, Searcher)
    asked = (each for each in table.prompts() if job.seat in each.to)
    prompt = next(each for each in asked if isinstance(each, Offer) == job.is_offer)
    move = searcher.choose(table, job.seat, prompt, Random(job.seed), time_used=time_used)
    return SearchOutcome(found=True, move=to_builtins(move))


def _serve(games: Sequence[Game], to_node: int) -> NoReturn:
    """Until the node closes its end, or dies."""
    try:
        isolate(to_node)
        gc.enable()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.nice(_NICENESS)
        node = Connection(TO_PARENT)
        while True:
            nth, job, seconds = msgpack.decode(node.recv_bytes(), type=tuple[int, SearchJob, float])
            signal.setitimer(signal.ITIMER_PROF, seconds + MOST_CALL_MS / 1000)
            signal.alarm(_MOST_SECONDS)
            node.send_bytes(msgpack.encode(_report(games[nth], job, seconds)))
            signal.alarm(0)
    finally:
        os._exit(0)


def _report(game: Game, job: SearchJob, seconds: float) -> Report:
    began, cpu_seconds, fault = time.monotonic(), time.thread_time(), None
    try:
        outcome = run_search(game, job, lambda: (time.monotonic() - began) / seconds)
    except Exception as error:
        outcome, fault = SearchOutcome(), describe(error)
    return Report(outcome, time.thread_time() - cpu_seconds, fault)
