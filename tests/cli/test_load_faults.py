"""Each error that `cardhall load` counts is planted between its bots and a real server."""

import asyncio
import multiprocessing
from contextlib import asynccontextmanager, suppress
from time import perf_counter

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from cardhall_client import link
from cardhall_client.load import command, report, table
from cardhall_client.load.plan import Lineup, Plan
from cardhall_client.load.tally import Tally
from support.waiting import until

PLAN, LINEUP = Plan(game="paodekuai", tables=1), Lineup("paodekuai", 4, [""] * 4)


def has(message, t):
    return any(event["t"] == t for event in message.get("events", ()))


def with_event(message, event):
    return message | {"events": [*message["events"], event]}


def with_a_timeout(message):
    (seat,) = next(event["to"] for event in message["events"] if "to" in event)
    return with_event(message, {"t": "timed_out", "seat": seat})


def with_another_secret(message):
    return message | {"events": [event | {"secret": "ab" * 32} for event in message["events"]]}


# For each kind: which messages are spoiled, and what comes in their place.
FAULTS = {
    "gap": (lambda m: has(m, "played") and "id" not in m, lambda m: m | {"seq": m["seq"] + 1}),
    "timed_out": (lambda m: has(m, "your_turn"), with_a_timeout),
    "put_out": (
        lambda m: has(m, "round_over"),
        lambda m: with_event(m, {"t": "room_closed", "reason": "failed"}),
    ),
    "UnfairShuffle": (lambda m: has(m, "round_over"), with_another_secret),
    "server_error": (
        lambda m: has(m, "played") and "id" in m,
        lambda m: {"t": "error", "id": m["id"], "code": "server_error", "message": "No."},
    ),
}


@asynccontextmanager
async def proxy(url, tamper):
    async def pump(source, sink, change):
        with suppress(ConnectionClosed):
            async for frame in source:
                await sink.send(msgpack.packb(change(msgpack.unpackb(frame))))
        await sink.close()

    async def relay(near):
        async with connect(url) as far:
            await asyncio.gather(pump(near, far, tamper), pump(far, near, tamper))

    async with serve(relay, "127.0.0.1", 0, close_timeout=0.1) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def errors_of(servers, spoils, spoil, is_enough):
    """Play one table until `is_enough(table, tally)`, and give the errors of its report."""
    server = await servers.start()
    async with proxy(server.url, lambda m: spoil(m) if spoils(m) else m) as url:
        worker = table.WorkerState(PLAN, LINEUP, url)
        bots = table.BotTable(worker, 0)
        playing = asyncio.create_task(bots.play())
        await until(lambda: playing.done() or is_enough(bots, worker.tally))
        worker.over.set()
        await playing
    return report.summarise(LINEUP, worker.tally, 1)["errors_by_kind"]


def once(spoils):
    first = iter([True])
    return lambda message: spoils(message) and next(first, False)


def any_reconnected(bots, tally):
    return any(client.stats.reconnects for client in bots._clients)


async def test_an_honest_server_gives_no_error(servers):
    def played_a_round(bots, tally):
        return tally.counts["rounds"]

    assert await errors_of(servers, lambda m: False, None, played_a_round) == {}


@pytest.mark.parametrize("kind", FAULTS)
async def test_a_planted_fault_is_counted(servers, kind):
    def noticed(bots, tally):
        return tally.errors or any_reconnected(bots, tally)

    spoils, spoil = FAULTS[kind]

    assert kind in await errors_of(servers, once(spoils), spoil, noticed)


async def test_a_missing_reply_is_counted(servers, monkeypatch):
    def is_reply(message):
        if has(message, "round_start"):
            monkeypatch.setattr(link, "REPLY_PATIENCE_SECONDS", 1)
        return has(message, "played") and "id" in message

    errors = await errors_of(servers, once(is_reply), lambda m: m | {"id": None}, any_reconnected)

    assert "missing_reply" in errors


async def test_a_table_that_is_never_prompted_has_stalled(servers, monkeypatch):
    def seated_long_ago(bots, tally):
        if tally.counts["seated"]:
            monkeypatch.setattr(table, "perf_counter", lambda: perf_counter() + 11)
        return tally.counts["seated"]

    def unprompted(message):
        return message | {"events": [e for e in message["events"] if e["t"] != "your_turn"]}

    errors = await errors_of(servers, lambda m: "events" in m, unprompted, seated_long_ago)

    assert errors == {"stalled": 1}


async def test_a_leave_with_no_reply_is_counted(servers, monkeypatch):
    monkeypatch.setattr(table, "_LEAVE_PATIENCE_SECONDS", 0.2)

    errors = await errors_of(
        servers,
        lambda m: m["t"] == "leave",
        lambda m: m | {"id": None},
        lambda bots, tally: tally.counts["seated"],
    )

    assert errors == {"could_not_leave": 1}


def test_a_process_of_bots_that_dies_is_counted(processes):
    tally, others = Tally(), set(multiprocessing.active_children())

    with command._Workers(PLAN, LINEUP, processes.server().url, tally):
        (bots,) = set(multiprocessing.active_children()) - others
        bots.kill()

    assert tally.errors == {"process_died": 1}


def test_bots_that_lag_or_make_no_move_get_advice():
    tally = Tally()
    tally.counts["seated"] = 1
    tally.lag.record(0.2)

    lagged, idle = report.advice(report.summarise(LINEUP, tally, 1))

    assert ("--processes" in lagged, "No move" in idle) == (True, True)
