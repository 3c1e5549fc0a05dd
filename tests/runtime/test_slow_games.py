"""A game that loops, blocks, exits or is huge closes its own room, and a slow one takes a share."""

import asyncio
import signal
import threading
import time
from types import SimpleNamespace

import pytest

from cardhall_engine.limits import CutOff
from cardhall_engine.registry import GAMES
from cardhall_server.app import Settings, create_app
from cardhall_server.runtime import watchdog
from cardhall_server.runtime.time_budget import TimeBudget
from cardhall_server.telemetry.logs import JsonLines
from support import rogue
from support.servers import stock_server
from support.wire import NO_CLOCKS, Player, Table

LAST_CARD = ["3S", "4S"]


@pytest.fixture(autouse=True)
def _rogue(monkeypatch):
    monkeypatch.setitem(GAMES, "rogue", rogue.GAME)


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(watchdog, "MOST_CALL_MS", 200)


def errors(caplog):
    return [(each.message, each.error) for each in caplog.records if each.levelname == "ERROR"]


def first_move(table):
    mover = next(player for player in table if player.prompt)
    return mover.ask("move", **mover.default_move())


async def assert_fails_alone(server, hands=None, **options):
    doomed = await server.table("rogue", hands, seats=2, **options)
    other = await server.table("paodekuai", LAST_CARD, seats=2)

    assert (await first_move(doomed))["code"] == "server_error"

    for player in doomed:
        assert (await player.wait_for("room_closed"))["reason"] == "failed"
    await other.play_defaults()
    assert other[0].seen("round_over")[0]["reason"] == "won"
    assert server.node.lease.term == 0


@pytest.mark.parametrize(
    ("vice", "error"),
    [
        *((vice, "CutOff") for vice in ("loop", "catch", "catch_all", "sleep", "regex")),
        ("recurse", "RecursionError"),
        ("memory", "MemoryError"),
        ("exit", "SystemExit"),
    ],
)
async def test_a_move_that_is_never_judged_closes_its_room(servers, hasty, caplog, vice, error):
    await assert_fails_alone(await servers.start(), vice=vice)

    assert errors(caplog) == [("room_failed", error)]
    assert '"QS"' not in "".join(map(JsonLines().format, caplog.records))


@pytest.mark.parametrize("at", ["evolve", "prompts", "result", "view", "carry_over"])
async def test_a_loop_after_a_move_closes_its_room(servers, hasty, at):
    hands = LAST_CARD if at == "carry_over" else None
    await assert_fails_alone(await servers.start(), hands, vice="loop", at=at)


async def test_a_loop_in_a_deal_or_in_a_bot_closes_its_room(servers, hasty):
    server = await servers.start()
    for at, level in ("begin", "normal"), ("nowhere", "looping"):
        player = await server.player()
        options = {**NO_CLOCKS, "seats": 2, "vice": "loop", "at": at}
        room = await player.create("rogue", options=options, deal={"hands": [["4S"], ["3S"]]})
        await player.do("join", room=room, ready=True)

        await player.ask("add_bot", room=room, level=level)

        assert (await player.wait_for("room_closed"))["reason"] == "failed"


@pytest.mark.parametrize("vice", ["loop", "exit"])
async def test_options_that_are_never_read_make_no_room(servers, hasty, vice):
    player = await (await servers.start()).player()
    options = {"vice": vice, "at": "options"}

    for command in "create", "join":
        assert await player.refusal(command, game="rogue", options=options) == "server_error"

    await player.create("rogue")


async def test_a_room_that_loops_as_it_is_loaded_closes(
    servers, redis, hasty, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("ROGUE_FLAG", str(flag := tmp_path / "flag"))
    server = await servers.start(redis=redis.url)
    table = await server.table("rogue", seats=2, vice="loop", at="evolve")
    await first_move(table)
    flag.touch()

    server.store.spoil_next = "request"
    await table[0].ask("chat", room=table.room, text="so that it is loaded again")

    assert (await table[1].wait_for("room_closed"))["reason"] == "failed"
    await server.aclose()
    late = await (await servers.start(redis=redis.url)).player(token=table[1].token)
    assert late.welcome["rooms"] == []
    await late.do("join", room=table.room, since=table[1].seq - 1)
    assert late.messages[-2]["events"] == [{"t": "room_closed", "reason": "failed"}]
    assert errors(caplog) == [("room_failed", "GameAborted")]


async def test_a_loop_is_cut_off_under_another_server_and_off_the_main_thread(hasty):
    async def play():
        async with stock_server(create_app(Settings(dev=True))) as address:
            players = [await Player.open(f"ws://{address}/ws") for _ in range(2)]
            for player in players:
                await player.hello("Ada")
            table = await Table.start(players, "rogue", options={"vice": "catch"})
            await first_move(table)
            closed.append(await table[1].wait_for("room_closed"))
            for player in players:
                await player.close()

    closed = []
    await play()
    thread = threading.Thread(target=lambda: asyncio.run(play()), daemon=True)
    thread.start()
    await asyncio.to_thread(thread.join, 30)

    assert [event["reason"] for event in closed] == ["failed"] * 2
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


async def test_a_process_that_is_frozen_within_a_call_blames_no_room(processes, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", rogue.FOLDER)
    server = processes.server("--dev", "--game", "support.rogue:GAME")
    players = [await Player.open(server.url) for _ in range(2)]
    for player in players:
        await player.hello("Ada")
    table = await Table.start(players, "rogue", options={"vice": "freeze"})

    moving = asyncio.create_task(first_move(table))
    await asyncio.sleep(1)
    while not moving.done():
        server.signal(signal.SIGCONT)
        await asyncio.wait([moving], timeout=0.1)

    assert moving.result()["t"] == "events"
    for player in players:
        await player.close()


def test_a_function_that_has_looped_is_cut_off_sooner():
    def find_loop(stack):
        samples.append(stack)
        return [frame for frame in stack if frame.f_code is rogue.loop.__code__]

    counts, watching = [], watchdog.Watchdog(find_loop)
    watching.start()
    for _ in range(2):
        samples = []
        with pytest.raises(CutOff):
            rogue.loop()
        counts.append(len(samples))
    watching.stop()

    assert counts[0] >= 11
    assert 4 <= counts[1] < counts[0]


def test_a_call_that_is_starved_of_cpu_is_given_longer(monkeypatch):
    def spin():
        while time.monotonic() < until:
            pass

    # The thread is given a hundredth of a core, and never chooses to wait.
    monkeypatch.setattr(watchdog.time, "thread_time", lambda: time.monotonic() / 100)
    monkeypatch.setattr(watchdog.resource, "getrusage", lambda who: SimpleNamespace(ru_nvcsw=0))
    watching = watchdog.Watchdog(lambda stack: [at for at in stack if at.f_code is spin.__code__])
    until = time.monotonic() + 1
    watching.start()
    try:
        spin()
    finally:
        watching.stop()

    assert watching.loops == set()


async def test_a_room_of_many_slow_steps_can_be_loaded_again(servers, caplog):
    server = await servers.start()
    table = await server.table("rogue", vice="plod", at="evolve")
    await table.play_defaults(25)

    server.store.spoil_next = "request"
    await table[0].do("chat", room=table.room, text="so that it is loaded again")

    assert (await first_move(table))["t"] == "events"
    assert errors(caplog) == []


async def test_a_step_or_a_checkpoint_over_its_limit_closes_the_room(servers, caplog):
    server = await servers.start()

    await assert_fails_alone(server, view_bytes=2 << 20)
    await assert_fails_alone(server, LAST_CARD, match_bytes=2 << 20)

    assert [error for _, error in errors(caplog)] == ["StepTooLarge", "CheckpointTooLarge"]
    writes = [write for batch in server.store.batches for write in batch]
    assert max(len(data) for write in writes for data in (write.checkpoint, *write.steps)) < 9999


async def test_no_chat_is_long_enough_to_close_a_room(servers):
    server = await servers.start(chat_length=100_000, frame_kib=1024)
    table = await server.table()

    assert await table[0].refusal("chat", room=table.room, text="🂡" * 16_001) == "bad_message"
    await table[0].do("chat", room=table.room, text="🂡" * 16_000)


async def test_a_slow_room_has_to_wait_and_other_rooms_do_not(servers):
    server = await servers.start(dev=False)
    slow, other = await server.table("rogue", vice="dawdle"), await server.table("paodekuai")
    mover = next(player for player in slow if player.prompt)
    wrong = mover.default_move() | {"move": {"t": "pass"}}

    refusals = [await mover.refusal("move", **wrong) for _ in range(12)]

    assert (refusals[0], "unavailable" in refusals) == ("illegal_move", True)
    assert (await first_move(other))["t"] == "events"
    await mover.do("move", **mover.default_move())


async def test_room_after_room_of_a_game_that_loops_is_refused(servers, hasty):
    player = await (await servers.start(dev=False)).player()
    options = {"vice": "loop", "at": "options"}

    replies = [await player.ask("create", game="rogue", options=options) for _ in range(6)]

    assert (replies[0]["code"], replies[-1]["reason"]) == ("server_error", "too_many_slow_rooms")
    await player.create("bluff")


async def test_the_rooms_that_one_address_made_of_a_game_share_their_time(servers, hasty):
    server = await servers.start(dev=False)
    tables = [await server.table("rogue", seats=2, vice="loop") for _ in range(5)]

    codes = [(await first_move(table))["code"] for table in tables]

    assert (codes[0], codes[-1]) == ("server_error", "unavailable")


def test_a_budget_saves_up_a_second_and_then_allows_a_fifth_of_the_time():
    budget, now_ms = TimeBudget(), 1_000_000

    budget.charge(now_ms, 1000)
    assert budget.spent_until_ms == now_ms
    budget.charge(now_ms, 100)
    assert budget.spent_until_ms == now_ms + 500
