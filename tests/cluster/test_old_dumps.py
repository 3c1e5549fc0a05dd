"""A stock Redis that is killed and comes back from an old dump, under real nodes."""

import asyncio
import signal

import pytest

from cardhall_server.store.redis import keys
from support.archiving import deal, history, match_path, play
from support.backend import SECRET, Backend
from support.live import finish
from support.waiting import until


def snapshots_of(player):
    return [message["t"] for message in player.messages].count("snapshot")


async def come_back(redis):
    redis.kill()
    await asyncio.to_thread(redis.start)


async def test_nobody_notices_more_than_a_pause(processes, live, caller):
    redis = processes.redis()
    nodes = [processes.server("--dev", "--redis", redis.url) for _ in range(2)]
    older = await live.table(*nodes)
    redis.command("SAVE")
    younger = await live.table(*nodes[::-1])
    for table in older, younger:
        await table.play_defaults(5)

    await come_back(redis)

    for table in older, younger:
        await finish(table)
        assert [*map(snapshots_of, table)] == [1, 1]
        _, (replay,) = await history(caller(nodes[0]), table.room)
        assert replay["complete"]
        assert redis.command("XLEN", keys.of_room(table.room).steps) == table[0].seq
    for node in nodes:
        assert "redis_not_durable" in node.output
        assert "redis_repaired" in node.output


async def test_a_room_that_has_moved_since_the_dump_goes_on_at_its_new_owner(processes, live):
    redis = processes.redis("--rename-command", "BGSAVE", "")
    first, *others = [processes.server("--dev", "--redis", redis.url) for _ in range(3)]
    table = await live.table(first, others[0])
    redis.command("SAVE")
    first.kill()
    await live.resume(table, 0, others[1])
    await table.play_defaults(5)

    await come_back(redis)

    await finish(table)
    assert snapshots_of(table[1]) == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
async def test_what_a_node_wrote_before_it_went_is_dumped_again(processes, live, caller, stop):
    redis = processes.redis()
    node = processes.server("--dev", "--redis", redis.url)
    table = await live.table(node, node)
    redis.command("SAVE")
    await play(table)
    await deal(table)
    before = await history(caller(node), table.room)
    node.signal(stop)
    await asyncio.to_thread(node.process.wait)
    await asyncio.to_thread(node.start)
    await until(lambda: not redis.command("INFO", "persistence")["rdb_bgsave_in_progress"])

    await come_back(redis)

    assert (await live.resume(table, 0, node))["t"] == "ok"
    assert (await history(caller(node), table.room))[1][0] == before[1][0]


@pytest.mark.parametrize("node_dies", [False, True])
@pytest.mark.parametrize("has_database", [False, True])
async def test_a_match_that_has_ended_since_the_dump_is_not_played_again(
    processes, live, caller, tmp_path, node_dies, has_database
):
    redis = processes.redis()
    with Backend() as backend:
        flags = "--webhook-url", backend.url, "--webhook-secret", SECRET
        flags += "--webhook-events", "match", "--dev", "--redis", redis.url
        flags += ("--database", f"sqlite:///{tmp_path}/players.db") * has_database
        node = processes.server(*flags)
        options = {"match_rounds": 3, "matches": 1, "next_round_seconds": 0, "pause_seconds": 0}
        table = await live.table(node, node, game="holdem", **options)
        redis.command("SAVE")
        await play(table, 3)
        await until(lambda: backend.results)
        if has_database:
            path = await match_path(caller(node), table)
            replay = await caller(node).read(f"{path}/rounds/3")

        if node_dies:
            node.kill()
        await come_back(redis)
        if node_dies:
            await asyncio.to_thread(node.start)

        await until(
            lambda: not redis.command("HEXISTS", keys.of_room(table.room).owners, table.room)
        )
        player = await live.player(node, table[0].token)
        assert player.welcome["rooms"] == []
        assert await player.refusal("join", room=table.room) == "no_such_room"
        assert ("room_lost" in node.output) == node_dies
        assert [result["id"] for result in backend.attempts] == [
            table[0].seen("match_over")[0]["id"]
        ]
        if has_database:
            assert await caller(node).read(f"{path}/rounds/3") == replay


async def test_a_player_who_comes_back_to_a_lost_room_hears_that_it_has_closed(processes, live):
    redis = processes.redis()
    node = processes.server("--dev", "--redis", redis.url)
    table = await live.table(node, node)
    redis.command("SAVE")
    await play(table)
    await deal(table)

    node.kill()
    await come_back(redis)
    await asyncio.to_thread(node.start)

    snapshot = await live.resume(table, 0, node)
    assert (snapshot["t"], snapshot["closed"], snapshot["prompt"]) == ("snapshot", True, None)
