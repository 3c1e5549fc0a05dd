"""What tables of searching bots do to the reply times of the people on the same node."""

import asyncio
import os
from contextlib import AsyncExitStack
from statistics import median
from typing import Any

import machine

from cardhall_client import Prompt, Room, connect

# Of Bluff, each with four people who make a move a second between them.
_PEOPLES_TABLES = 250
# By which a search worker has spent the CPU that it had saved, and the tables are out of step.
_SETTLING_SECONDS = 8


def report(game: str, tables: int, turns: int, seconds: int) -> dict[str, Any]:
    """The search worker shares the node's one core, which is the worst case."""
    os.sched_setaffinity(0, {machine.OTHER_CORE})
    runs: dict[str, list[dict[str, Any]]] = {"alone": [], "beside_bots": []}
    for _ in range(turns):
        for each, count in zip(runs.values(), (0, tables), strict=True):
            with (
                machine.redis() as redis,
                machine.server("--dev", "--redis", redis.url) as server,
            ):
                each.append(asyncio.run(_peoples_run(server, game, count, seconds)))
    reply_ms = {
        name: {p: round(median(run["reply_ms"][p] for run in each), 1) for p in ("p50", "p99")}
        for name, each in runs.items()
    }
    return {
        "reply_ms": reply_ms,
        "p99_ratio": round(reply_ms["beside_bots"]["p99"] / reply_ms["alone"]["p99"], 2),
        "errors": sum(run["errors"] for each in runs.values() for run in each),
    }


async def _peoples_run(
    server: machine.Service, game: str, tables: int, seconds: int
) -> dict[str, Any]:
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        hosts = []
        for _ in range(tables):
            client = await stack.enter_async_context(connect(server.url))
            room = await client.join(await client.create(game))
            await room.fill_with_bots("hard")
            hosts.append(group.create_task(_play_defaults(room)))
        await asyncio.sleep(_SETTLING_SECONDS if tables else 0)
        people = machine.load(server, tables=_PEOPLES_TABLES, think_ms=1000, seconds=seconds)
        result = await asyncio.to_thread(machine.result_of, people)
        for host in hosts:
            host.cancel()
        return result


async def _play_defaults(room: Room) -> None:
    """Bots play only at a table that has a person."""
    await room.ready()
    async for event in room:
        if isinstance(event, Prompt):
            await room.move(event, event.default)
