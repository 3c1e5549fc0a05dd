"""Runs a load test: checks first, starts the processes, shows progress, and prints the result."""

import asyncio
import json
import math
import multiprocessing
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from time import perf_counter
from typing import Any

import httpx
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from cardhall_client import Disconnected, Refused, Snapshot, connect
from cardhall_client.client import socket_url
from cardhall_client.load import report, worker
from cardhall_client.load.files import raise_open_file_limit
from cardhall_client.load.plan import CannotLoad, Lineup, Plan
from cardhall_client.load.tally import Tally
from cardhall_engine.parsing import read_options

_SPARE_FILES = 64


def run_load(plan: Plan, server_command: list[str]) -> int:
    """Run a load test, and return the exit status.

    `server_command` is run if the plan names no server.
    """
    lineup = _lineup(plan)
    _check_open_files(plan, lineup.seats)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with nullcontext(plan.url) if plan.url else _local_server(server_command) as url:
        with _refusals_explained():
            asyncio.run(_check_connection(url, lineup.logins[0]))
        lineup = replace(lineup, moves=_moves_of(lineup, url))
        tally, seconds = _measure(plan, lineup, url)
    result = report.summarise(lineup, tally, seconds)
    if plan.json:
        print(json.dumps(result))
    else:
        report.show(result, Console(highlight=False, soft_wrap=True))
    for advice in report.advice(result):
        print(advice, file=sys.stderr)
    return int(result["errors"] > 0)


def _lineup(plan: Plan) -> Lineup:
    rules, options = plan.rules, plan.table_options
    with _refusals_explained():
        # The server's game of this name may be a studio's, or of another version.
        if rules and (not plan.url or (rules.known_to_clients and not rules.is_script)):
            game, seats = rules.name, read_options(rules, options).seats
        else:
            table = asyncio.run(_empty_table(plan))
            game, seats = table.game, len(table.seats)
    # --think-ms alone sets the pace.
    return Lineup(game, seats, plan.logins(seats), {"pause_seconds": 0} | options)


async def _empty_table(plan: Plan) -> Snapshot:
    token = plan.logins(seats=1)[0]
    async with connect(str(plan.url), name="Load", token=token, patience_seconds=0) as client:
        game = rules.name if (rules := plan.rules) else plan.game
        code = await client.create(game, plan.table_options, private=True)
        return (await client.join(code, watch=True)).state


def _moves_of(lineup: Lineup, url: str) -> dict[str, Any]:
    """What the server says of the game's moves. Without that, guessing bots play the defaults."""
    base = socket_url(url).partition("?")[0].replace("ws", "http", 1).removesuffix("/ws")
    headers = {"Authorization": f"Bearer {token}"} if (token := lineup.logins[0]) else {}
    with suppress(httpx.HTTPError, ValueError, LookupError):
        games = httpx.get(f"{base}/api/games", headers=headers, trust_env=False).json()["games"]
        return dict({game["game"]: game["moves"] for game in games}[lineup.game])
    return {}


def _check_open_files(plan: Plan, seats: int) -> None:
    # A server that is started here holds every socket; a process of bots, only its share.
    tables = math.ceil(plan.tables / plan.processes) if plan.url else plan.tables
    needed, limit = tables * seats + _SPARE_FILES, raise_open_file_limit()
    if needed > limit:
        raise CannotLoad(
            f"{plan.tables} tables need {needed} open files in one process, and the limit is "
            f"{limit}. Raise it with `ulimit -n {needed}`, or use fewer --tables."
        )


@contextmanager
def _local_server(command: list[str]) -> Iterator[str]:
    # In a process group of its own, it outlives a Ctrl-C long enough for the bots to leave.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as server:
        try:
            assert server.stdout is not None
            address = re.search(r"ws://\S+", server.stdout.readline())
            if address is None:
                raise CannotLoad("The server for this test did not start.")
            yield address.group()
        finally:
            server.send_signal(signal.SIGINT)


async def _check_connection(url: str, token: str) -> None:
    async with connect(url, name="Load", token=token, patience_seconds=0):
        pass


@contextmanager
def _refusals_explained() -> Iterator[None]:
    try:
        yield
    except (Disconnected, Refused, ValueError) as error:
        limited = getattr(error, "code", None) in report.LIMITS
        raise CannotLoad(f"{error} {report.LIMITED}" if limited else str(error)) from None


def _measure(plan: Plan, lineup: Lineup, url: str) -> tuple[Tally, float]:
    tally = Tally()
    counts = tally.counts
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[note]}")
    progress = Progress(*columns, console=Console(stderr=True), transient=True)
    began = ended = 0.0
    with _Workers(plan, lineup, url, tally) as workers, progress, suppress(KeyboardInterrupt):
        bar = progress.add_task("Seating", total=plan.tables, note="")
        while workers.collect(0.1) and counts["seated"] + counts["unseated"] < plan.tables:
            note = f"{counts['seated']:,} of {plan.tables:,} tables"
            progress.update(bar, completed=counts["seated"], note=note)
        workers.broadcast(worker.MEASURE)
        began = ended = perf_counter()
        progress.reset(bar, description="Playing", total=plan.seconds, note="")
        while (left := began + plan.seconds - ended) > 0 and workers.collect(min(left, 0.1)):
            ended = perf_counter()
            rate, errors = counts["moves"] / (ended - began), tally.errors.total()
            note = f"{rate:,.0f} moves a second, {counts['rounds']:,} rounds, {errors} errors"
            progress.update(bar, completed=ended - began, note=note)
    return tally, ended - began


class _Workers:
    """The worker processes that run the bots, as a context manager.

    On exit they are told to stop, and their last tallies are added.
    """

    def __init__(self, plan: Plan, lineup: Lineup, url: str, tally: Tally) -> None:
        self._tally = tally
        self._pipes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        context = multiprocessing.get_context("spawn")
        for first in range(min(plan.processes, plan.tables)):
            ours, theirs = context.Pipe()
            numbers = range(first, plan.tables, plan.processes)
            process = context.Process(
                target=worker.work, args=(plan, lineup, url, numbers, theirs), daemon=True
            )
            process.start()
            theirs.close()
            self._pipes[ours] = process

    def __enter__(self) -> "_Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self.broadcast(worker.STOP)
        while self.collect(1):
            pass

    def broadcast(self, order: str) -> None:
        for pipe in self._pipes:
            with suppress(OSError):
                pipe.send(order)

    def collect(self, seconds: float) -> bool:
        """Add the tallies that come within `seconds`. False once every process has ended."""
        readable = wait(self._pipes, seconds) if self._pipes else []
        for pipe in [pipe for pipe in self._pipes if pipe in readable]:
            try:
                self._tally.add(pipe.recv())
            except (EOFError, OSError):
                process = self._pipes.pop(pipe)
                process.join()
                self._tally.errors["process_died"] += process.exitcode != 0
        return bool(self._pipes)
