"""Seekers who arrive in simulated time, run through the server's queue and a store in memory."""

import asyncio
import cProfile
import pstats
import time
from collections import deque
from collections.abc import Iterable
from random import Random
from statistics import fmean, median, quantiles
from types import SimpleNamespace
from typing import Any

from cardhall_protocol.commands import Seek
from cardhall_server.matchmaking.criteria import read_criteria
from cardhall_server.matchmaking.queue_passes import PASS_MS, QueuePasses
from cardhall_server.matchmaking.seekers import Seekers
from cardhall_server.matchmaking.tickets import Ticket
from cardhall_server.room.creation import RoomTemplate
from cardhall_server.runtime.context import NodeContext
from cardhall_server.settings import Settings
from cardhall_server.store.memory import memory_store

_MEAN_RATING, _RATING_DEVIATION = 15, 8
_PER_SECOND = 20

# When a table was formed, and the tickets of those who sit at it.
Seated = tuple[int, list[Ticket]]


def report(game: str, seekers: int) -> dict[str, Any]:
    quality = {rate: _quality(_arrivals(game, seekers, rate)) for rate in (_PER_SECOND, 200, 2)}
    counts = seekers // 10, seekers, seekers * 10
    return {
        "by_arrivals_per_second": quality,
        "work_at_one_rate": _work(_arrivals(game, count, _PER_SECOND) for count in counts),
        "work_all_at_once": _work(_arrivals(game, count, float("inf")) for count in counts),
        "errors": int(quality[_PER_SECOND]["spread_to_first_come"] > 1 / 3),
    }


def _arrivals(game: str, count: int, per_second: float) -> list[Ticket]:
    random, criteria, at_ms, tickets = Random(count), read_criteria(Seek(game=game)), 1.0, []
    for number in range(count):
        at_ms += random.expovariate(per_second) * 1000
        rating = random.gauss(_MEAN_RATING, _RATING_DEVIATION)
        tickets.append(Ticket(str(number), "node", int(at_ms), criteria, rating, int(at_ms)))
    return tickets


def _quality(tickets: list[Ticket]) -> dict[str, Any]:
    by_rating = asyncio.run(_match(tickets))
    seats = len(by_rating[0][1])
    in_order = [tickets[at : at + seats] for at in range(0, len(tickets) - seats + 1, seats)]
    first_come = [(table[-1].since_ms, table) for table in in_order]
    return {
        "spread_to_first_come": round(_spread(by_rating) / _spread(first_come), 3),
        "by_rating": _figures(by_rating),
        "first_come": _figures(first_come),
    }


def _spread(tables: list[Seated]) -> float:
    ratings = ([ticket.rating for ticket in table] for _, table in tables)
    return fmean(max(each) - min(each) for each in ratings)


def _figures(tables: list[Seated]) -> dict[str, float]:
    waits = [at_ms - ticket.since_ms for at_ms, table in tables for ticket in table]
    return {
        "seated": len(waits),
        "spread": round(_spread(tables), 2),
        "wait_median_ms": round(median(waits)),
        "wait_p95_ms": round(quantiles(waits, n=20)[-1]),
        "wait_max_ms": max(waits),
    }


def _work(runs: Iterable[list[Ticket]]) -> dict[int, dict[str, float]]:
    """Function calls are counted as well as CPU, since they don't depend on the machine."""
    work = {}
    for tickets in runs:
        began = time.process_time()
        asyncio.run(_match(tickets))
        cpu_ms = round((time.process_time() - began) * 1000, 1)
        with cProfile.Profile() as profile:
            asyncio.run(_match(tickets))
        calls = pstats.Stats(profile).total_calls  # type: ignore[attr-defined]
        work[len(tickets)] = {"cpu_ms": cpu_ms, "calls": calls}
    return work


async def _match(tickets: list[Ticket]) -> list[Seated]:
    """A table is only noted: no room is made for it."""
    criteria, now_ms, coming = tickets[0].criteria, 0, deque(tickets)
    assert criteria is not None
    waiting: dict[str, Ticket] = {}
    seated: list[Seated] = []

    async def create(template: RoomTemplate, creator: str) -> None:
        seated.append((now_ms, [*map(waiting.pop, template.reserved)]))

    store = memory_store(0, 0, lambda: now_ms)
    lease = SimpleNamespace(alive=["node"], holds=lambda now_ms: True)
    router: Any = SimpleNamespace(
        context=NodeContext(Settings(), store, lambda: now_ms, Random(0)),
        registry=SimpleNamespace(lease=lease, create=create),
        bus=SimpleNamespace(send=lambda node, message: None),
    )
    passes = QueuePasses(router, Seekers(router.context, lambda seeker: None))
    while coming or len(waiting) >= criteria.seats:
        now_ms += PASS_MS
        while coming and coming[0].since_ms <= now_ms:
            waiting[coming[0].player] = coming[0]
            await store.tickets.swap([[coming.popleft().in_place_of(b"")]])
        await store.tickets.renew([*waiting])
        await passes.take_turn(criteria)
    return seated
