"""Matches on nodes that are processes of their own: crashes, and deploys of new rules."""

import asyncio
import signal

import pytest

from cardhall_engine.registry import GAMES
from support import jumble
from support.calls import Caller
from support.peek import STILL, deal_again, play_rounds
from support.processes import cardhall

pytestmark = pytest.mark.usefixtures("peek")

FIRST, SECOND = "support.peek:GAME", "support.peek:SECOND"


async def test_a_match_outlives_a_killed_node_wherever_it_stands(processes, redis, live):
    flags = "--redis", redis.url, "--game", FIRST
    owner, other = processes.server(*flags), processes.server(*flags)
    # Longer than the owner has to live, so that it is for the other node to end them.
    slow = {"pause_seconds": 1.5, "next_round_seconds": 1.5}
    between = await live.table(owner, other, game="peek", **STILL | slow | {"pause_seconds": 0})
    pausing = await live.table(owner, other, game="peek", **STILL | slow | {"target": 1})
    mid_round = await live.table(owner, other, game="peek", **STILL)
    await play_rounds(mid_round, 1)
    await deal_again(mid_round)
    await mid_round.play_defaults(1)
    await asyncio.gather(between.play_defaults(2), pausing.play_defaults(2))

    owner.kill()

    for table in (between, pausing, mid_round):
        await live.resume(table, 0, other)
    await between[0].wait_for("round_start", 2)
    await between.play_defaults()
    await mid_round.play_defaults()
    for table, points in ((between, 2), (pausing, 1), (mid_round, 2)):
        over, same = [await player.wait_for("match_over") for player in table]
        assert (over, over["totals"], len(over["secrets"])) == (same, [0, points], points)
        assert [len(player.seen("peeked")) for player in table] == [2 * points] * 2
        assert table[0].epoch > 1


async def test_a_deploy_of_new_rules_leaves_a_running_match_on_its_own(processes, redis, live):
    flags = "--redis", redis.url
    old = processes.server(*flags, "--game", FIRST)
    lacking = processes.server(*flags, "--game", SECOND)
    both = processes.server(*flags, "--game", SECOND, "--game", FIRST)
    running = await live.table(old, lacking, game="peek", **STILL)
    await running.play_defaults(1)

    old.signal(signal.SIGTERM)

    await running[0].goodbye()
    await live.resume(running, 0, lacking)
    await play_rounds(running, 2)
    fresh = await live.table(both, lacking, game="peek", **STILL)
    await play_rounds(fresh, 2)
    assert [table[1].seen("match_over")[0]["winners"] for table in (running, fresh)] == [[1], [0]]
    assert "room_taken_over" in both.output
    assert "room_taken_over" not in lacking.output
    async with Caller(lacking, running[0].token) as caller:
        replay = await caller.read(f"/api/rooms/{running.room}/rounds/1")
        games = (await caller.read("/api/games"))["games"]
    assert running[0].seen("peeked")[0] in [e for step in replay["steps"] for e in step["events"]]
    assert [game["version"] for game in games if game["game"] == "peek"] == [2]


async def test_check_says_which_rooms_a_deploy_would_break_and_only_reads(servers, processes):
    redis = processes.redis()
    redis.command("ACL", "SETUSER", "reader", "on", ">secret", "~cardhall:*", "+@read")
    server = await servers.start(redis=redis.url)
    moved, dealt = [await server.table("peek", seats=2, **STILL) for _ in range(2)]
    await moved.play_defaults(1)
    await server.table("bluff")
    url = redis.url.replace("//", "//reader:secret@")

    async def check(games):
        result = await asyncio.to_thread(cardhall, "check", games, "--redis", url)
        lines = dict(line.partition(": ")[::2] for line in result.stdout.splitlines())
        return result.returncode, lines.get(moved.room, ""), lines.get(dealt.room, ""), lines

    status, *_, lines = await check(f"{SECOND}, {FIRST}")
    assert (status, next(iter(lines))) == (0, "0 of 2 open rooms of peek would break.")
    status, first, second, _ = await check(SECOND)
    assert (status, "peek@1" in first, first) == (1, True, second)
    status, first, second, _ = await check("support.peek:WITHOUT_PEEKS")
    assert (status, "no longer folds" in first, second) == (1, True, "")
    status, _, second, _ = await check("support.peek:BACKWARDS")
    assert (status, "waits for other seats" in second) == (1, True)
    refused = [entry["object"] for entry in redis.command("ACL LOG")]
    # Each connection asks for INFO, which only reads, and does without it.
    assert {command for command in refused if "client" not in command} == {"info"}


async def test_a_room_whose_script_has_changed_is_named_first_and_then_unreadable(
    servers, redis, monkeypatch
):
    monkeypatch.setitem(GAMES, "jumble", jumble.GAME)
    server = await servers.start(redis=redis.url)
    table = await server.table("jumble", seats=2, **STILL)
    await table.play_defaults(1)
    before = await table[0].do("join", room=table.room)
    await server.aclose()

    async def join_under(game):
        monkeypatch.setitem(GAMES, "jumble", game)
        server = await servers.start(redis=redis.url)
        reply = await (await server.player(token=table[0].token)).ask("join", room=table.room)
        await server.aclose()
        return reply

    flags = "--redis", redis.url, "--rounds", 1
    checked = await asyncio.to_thread(cardhall, "check", "support.jumble:CHANGED", *flags)
    assert (checked.returncode, f"{table.room}: " in checked.stdout) == (1, True)
    assert (await join_under(jumble.CHANGED))["reason"] == "unreadable_room"
    assert (await join_under(jumble.GAME))["view"] == before["view"]


def test_check_tells_a_redis_that_it_cannot_read_from_a_deploy_that_is_safe(redis, monkeypatch):
    monkeypatch.setenv("CARDHALL_REDIS", redis.url)

    refused = cardhall("check", "bluff", "--redis", redis.url.replace("//", "//nobody:hunter2@"))

    assert (refused.returncode, "hunter2" in refused.stderr) == (2, False)
    assert "open rooms" not in cardhall("check", "bluff", "--rounds", 1).stdout
