"""A node or a stored room that is at fault harms no other."""

import os
import time
from contextlib import AsyncExitStack

import pytest

from cardhall_server.store.base import Topic
from cardhall_server.store.redis import keys
from support.backend import SECRET, Backend
from support.calls import ADMIN_TOKEN, Caller
from support.eights import SOURCE
from support.processes import cardhall
from support.waiting import until, until_async
from support.wire import HANDS, NO_CLOCKS, Player, Table


async def test_a_node_whose_vital_task_dies_fails_and_its_rooms_move(nodes):
    doomed, survivor = nodes
    table = await Table.start([await doomed.player(), await survivor.player()], "paodekuai")
    doomed.store.append = None

    await table[1].do("chat", room=table.room, text="is anyone there?")

    assert table.room in survivor.node.registry.rooms
    assert await table[0].goodbye() == ("restart", True)
    async with Caller(doomed) as caller:
        assert [(await caller.get(path)).status_code for path in ("/healthz", "/readyz")] == [
            503
        ] * 2


async def test_a_room_is_left_to_a_node_that_has_its_game(processes, redis, tmp_path, monkeypatch):
    (tmp_path / "eights.py").write_text(SOURCE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    flags = "--dev", "--redis", redis.url
    first, lacking = processes.server(*flags, "--game", "eights:GAME"), processes.server(*flags)
    async with AsyncExitStack() as stack:
        players = [await Player.open(server.url) for server in (first, lacking, lacking)]
        for player in players:
            stack.push_async_callback(player.close)
            await player.hello("Ada")
        table = await Table.start(players, "eights")

        first.kill()

        async def refusal():
            return (await table[1].ask("chat", room=table.room, text="hi")).get("reason")

        assert await until_async(refusal) == "unreadable_room"
        processes.server(*flags, "--game", "eights:GAME")

        async def taken():
            return not await refusal() and table[1].seen("chat")

        await until_async(taken)
        await table[2].wait_for("chat")
        assert not [message for message in table[1].messages if message["t"] == "detached"]


@pytest.fixture
async def damaged(servers, redis):
    """A player whose only room has a checkpoint that can't be decoded, and no node running."""
    server = await servers.start(redis=redis.url)
    player = await server.player()
    await player.do("join", game="bluff")
    await server.aclose()
    redis.command("HSET", keys.of_room(player.room).head, "checkpoint", "rubbish")
    return player


async def test_an_unreadable_room_is_refused_by_name_and_the_admin_can_remove_it(
    servers, redis, damaged
):
    server = await servers.start(redis=redis.url, admin_token=ADMIN_TOKEN)
    player = await server.player(token=damaged.token)
    for command in ("join", "leave"):
        assert (await player.ask(command, room=damaged.room))["reason"] == "unreadable_room"

    async with Caller(server, ADMIN_TOKEN) as admin:
        reply = await admin.delete(f"/api/admin/rooms/{damaged.room}")

    assert reply.json()["snapshot"]["closed"] is True
    assert (await server.player(token=damaged.token)).welcome["rooms"] == []
    assert redis.command("PTTL", keys.of_room(damaged.room).head) > 0
    assert (await player.do("join", game="bluff"))["room"] != damaged.room


async def test_an_unreadable_room_takes_no_quick_matches(servers, redis, damaged):
    server = await servers.start(redis=redis.url)

    assert (await (await server.player()).do("join", game="bluff"))["room"] != damaged.room


async def test_an_unreadable_room_expires(servers, redis, damaged):
    server = await servers.start(redis=redis.url, idle_seconds=0.1, retention_hours=0)

    await until(lambda: not redis.command("KEYS", f"*{damaged.room}*"))

    assert (await server.player(token=damaged.token)).welcome["rooms"] == []


async def test_a_removed_room_stays_closed_when_it_can_be_read_again(servers, redis):
    server = await servers.start(redis=redis.url)
    table = await server.table()
    await server.aclose()
    await server.store.retire([table.room])
    await server.node.context.store.close()
    server = await servers.start(redis=redis.url)

    back = await server.player(token=table[0].token)

    assert await back.refusal("join", room=table.room) == "no_such_room"


async def test_a_result_that_cannot_be_read_fails_no_node(servers, redis, caplog):
    redis.command("ZADD", keys.jobs(Topic.WEBHOOKS, 0), 0, "rubbish")
    with Backend() as backend:
        webhook = {"webhook_url": backend.url, "webhook_secret": SECRET}
        server = await servers.start(redis=redis.url, **webhook)

        await until(lambda: "webhook_unreadable" in caplog.messages)

    assert not server.node.context.failed.is_set()


@pytest.mark.parametrize("is_running", [True, False])
def test_no_node_starts_beside_one_of_another_release(processes, redis, tmp_path, is_running):
    other, database = "host/127.0.0.1:1/0/0123456789ab", tmp_path / "players.db"
    flags = "--redis", redis.url, "--database", f"sqlite:///{database}"
    lease_ms = 600_000 if is_running else 3000
    redis.command("ZADD", keys.NODES, round(time.time() * 1000) + lease_ms, other)

    if is_running:
        (line,) = cardhall("serve", "--port", 0, *flags).stderr.splitlines()
        assert f"{other} is of another release" in line
    else:
        processes.server(*flags)

    assert database.exists() != is_running


async def test_a_step_crosses_to_a_node_once_however_many_watch_there(nodes, monkeypatch):
    owner, edge = nodes
    table = await owner.table(hands=HANDS, **NO_CLOCKS)
    watchers = [await edge.player(text=number % 2 == 1) for number in range(10)]
    for watcher in watchers:
        await watcher.do("join", room=table.room, watch=True)
    broker, sent = owner.node.context.store.broker, []

    async def publish(batches, usual=broker.publish):
        sent.extend(data for _, data in batches)
        await usual(batches)

    monkeypatch.setattr(broker, "publish", publish)

    await table[0].do("chat", room=table.room, text="to you all")

    for watcher in watchers:
        assert (await watcher.wait_for("chat"))["text"] == "to you all"
    assert b"".join(sent).count(b"to you all") == 2  # in MessagePack, and in JSON
