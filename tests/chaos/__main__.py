"""Plays bots on a real cluster while breaking it, and reports what that cost them."""

import asyncio
import gc
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from itertools import islice
from pathlib import Path
from statistics import median
from time import monotonic
from typing import Annotated

import typer
import uvloop

from cardhall_client.load.files import raise_open_file_limit
from chaos.cost import measure_abuse
from chaos.faults import FAULTS, Cluster
from chaos.tables import Table
from support.processes import Processes

GAMES = "bluff", "paodekuai", "hearts", "spades", "holdem"
STUCK_SECONDS = 45
MUST_BE_ZERO = "lost", "repeated", "stuck", "errors_logged"


def main(
    faults: Annotated[int, typer.Option(min=0, help="Each kind comes in its turn.")] = len(FAULTS),
    tables: Annotated[int, typer.Option(min=1)] = 200,
    only: Annotated[str, typer.Option(help="Only the faults whose names hold this.")] = "",
    seed: Annotated[int, typer.Option(help="For the order of the faults.")] = 0,
    replicas: Annotated[int, typer.Option(min=0, max=1, help="That commits wait for.")] = 1,
    abuse_turns: Annotated[int, typer.Option(min=0, max=100, help="Each is two phases.")] = 3,
    abuse: Annotated[str, typer.Option(help="Only the abuses whose names hold this.")] = "",
    phase_seconds: Annotated[float, typer.Option(min=3, help="Calm, or abused.")] = 10,
    ratio_under: Annotated[float, typer.Option(help="For the p99, abused over calm.")] = 2,
    as_json: Annotated[bool, typer.Option("--json")] = False,
):
    """Play bots through a proxy on three nodes and a replicated Redis, while breaking all of them.

    First time their replies, with and without an abusive client. At the end compare what every
    client was told with the journal. The exit status is 1 if anything was lost, repeated or stuck,
    if a node logged an error, or if the abuse slowed the bots too much.
    """
    kinds = [fault for fault in FAULTS if only in fault.__name__]
    if not kinds:
        raise typer.BadParameter(f"The faults are: {', '.join(f.__name__ for f in FAULTS)}.")
    plan = list(islice(shuffled(kinds, random.Random(seed)), faults))
    raise_open_file_limit()
    gc.set_threshold(50_000, 50, 1000)
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder)) as processes:
        cluster = Cluster(processes, replicas)
        result = uvloop.run(run(cluster, plan, tables, abuse_turns, phase_seconds, abuse))
        errors = cluster.errors_logged()
    for line in errors[:20]:
        print(f"A node logged: {line}", file=sys.stderr)
    result["errors_logged"] = len(errors)
    print(json.dumps(result) if as_json else "\n".join(in_words(result)))
    raise typer.Exit(int(failed(result, ratio_under)))


def failed(result, ratio_under):
    return any(result[count] for count in MUST_BE_ZERO) or result.get("p99_ratio", 0) >= ratio_under


def shuffled(kinds, random):
    while True:
        yield from random.sample(kinds, len(kinds))


async def run(cluster, faults, table_count, abuse_turns, phase_seconds, abuse):
    tables = [Table(GAMES[number % len(GAMES)]) for number in range(table_count)]
    pauses, timed_out, stuck = defaultdict(list), Counter(), set()
    async with AsyncExitStack() as stack:
        for start in range(0, table_count, 10):
            seating = tables[start : start + 10]
            await asyncio.gather(*(table.sit_down(cluster.proxy.url, stack) for table in seating))
        cluster.clients = [client for table in tables for client in table.clients]
        await all_move_again(tables, stuck)
        cost = {}
        if abuse_turns:
            cost = await measure_abuse(cluster.nodes, tables, abuse_turns, phase_seconds, abuse)
            pauses["abuse"].append(await all_move_again(tables, stuck))
            timed_out["abuse"] = sum(table.timed_out for table in tables)
        for number, fault in enumerate(faults, 1):
            await fault(cluster)
            pause = await all_move_again(tables, stuck)
            pauses[fault.__name__].append(pause)
            timed_out[fault.__name__] += sum(t.timed_out for t in tables) - timed_out.total()
            print(f"{number}/{len(faults)} {fault.__name__}: {pause:.2f} s", file=sys.stderr)
        playing = [(table, task) for table in tables for task in table.playing]
        for table, task in playing:
            if not task.cancel():
                print(f"A bot of {table.code} had stopped: {task.exception()!r}", file=sys.stderr)
                stuck.add(table)
    counts = Counter(lost=0, repeated=0)
    for table in tables:
        counts.update(table.audit(cluster.journal(table.code)))
    takeovers = defaultdict(list)
    for kind, seconds in cluster.takeovers:
        takeovers[kind].append(seconds)
    return {
        "faults": len(faults),
        "tables": table_count,
        **counts,
        "stuck": len(stuck),
        **cost,
        "timed_out": dict(+timed_out),
        "pause_seconds": spreads(pauses),
        "takeover_seconds": spreads(takeovers),
    }


async def all_move_again(tables, stuck):
    """Give the longest that any table has waited beyond its thinking time, since the last call."""
    began = monotonic()
    while waiting := [t for t in tables if t not in stuck and not t.has_recovered(since=began)]:
        if monotonic() - began > STUCK_SECONDS:
            stuck.update(waiting)
        await asyncio.sleep(0.1)
    longest = max(table.longest_pause for table in tables)
    for table in tables:
        table.longest_pause = 0
    return longest


def spreads(times):
    return {
        kind: {"median": round(median(seconds), 2), "max": round(max(seconds), 2)}
        for kind, seconds in sorted(times.items())
    }


def in_words(result):
    for name, value in result.items():
        if name.endswith("_seconds"):
            yield f"{name} (median, max)"
            yield from (
                f"  {kind:20}{s['median']:6.2f}{s['max']:7.2f}" for kind, s in value.items()
            )
        else:
            yield f"{name:20}{value}"


app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(main)
if __name__ == "__main__":
    app(prog_name="scripts/chaos")
