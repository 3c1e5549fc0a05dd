"""Rounds on their way from the store to the database, and the history that is read from both."""

import asyncio

import pytest

from cardhall_server.archive import plan
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.tables import rounds
from cardhall_server.store.base import StoreError, Topic
from cardhall_server.store.redis import keys, redis_store
from support.archiving import SHORT, archive, chat, count, deal, history, match_path, play
from support.calls import ADMIN_TOKEN
from support.outbox import jobs
from support.waiting import until, until_async
from support.wire import Table


async def test_history_is_the_same_wherever_a_round_lies(server, caller):
    table = await server.table("paodekuai", **SHORT, reveal=False)
    await chat(table, 1100)
    await play(table, 2)
    await deal(table)
    await chat(table, 510)
    readers = caller(server, table[0].token), caller(server)
    before = [await history(reader, table.room, limit=400) for reader in readers]

    await archive(server)

    assert [await history(reader, table.room, limit=400) for reader in readers] == before
    assert all(replay["complete"] for replay in before[0][1])
    assert await server.store.rounds(table.room, 1, 10) == []
    running = before[0][0]["rounds"][2]
    assert running["result"] is None
    kept = len(await server.store.read(table.room, 1, table[0].seq))
    assert 510 < kept < 520
    assert server.node.context.metrics.rounds_archived == 2
    page = await readers[0].read(f"/api/rooms/{table.room}/rounds", after=1, limit=1)
    assert (page["rounds"], page["next"]) == (before[0][0]["rounds"][1:2], 2)


async def test_a_table_stays_small_in_the_store_and_can_still_be_resumed(on_redis, redis):
    table = await on_redis.table("paodekuai", **SHORT)
    await play(table, 120)
    await archive(on_redis)

    assert table[0].seq > 700
    assert redis.command("XLEN", keys.of_room(table.room).steps) == 501
    assert await count(on_redis, rounds) == 120
    back, since = await on_redis.player(token=table[0].token), table[0].seq - 500
    assert (await back.do("join", room=table.room, since=since))["t"] == "ok"
    assert sum(message["t"] == "events" for message in back.messages) >= 500


@pytest.mark.parametrize("game", ["paodekuai", "hearts", "holdem"])
async def test_a_closed_room_outlives_redis(on_redis, redis, caller, game):
    table = await on_redis.table(game, seats=2 if game == "paodekuai" else 4, pause_seconds=0)
    await play(table)
    await deal(table)
    admin = caller(on_redis, ADMIN_TOKEN)
    await admin.delete(f"/api/admin/rooms/{table.room}")
    readers = caller(on_redis, table[1].token), caller(on_redis), admin
    before = [await history(reader, table.room) for reader in readers]

    await archive(on_redis)
    room = keys.of_room(table.room)
    assert 0 < redis.command("TTL", room.steps) <= 300 < redis.command("TTL", room.head) <= 86400
    for key in room.steps, room.head:
        redis.command("DEL", key)
        assert [await history(reader, table.room) for reader in readers] == before

    assert [round["result"] is None for round in before[0][0]["rounds"]] == [False, True]
    assert "not been dealt" in (await admin.get(f"/api/rooms/{table.room}/rounds/3")).text


async def test_a_private_room_stays_private_in_the_archive(on_redis, redis, caller):
    *players, stranger = [await on_redis.player() for _ in range(3)]
    table = Table(players)
    options = SHORT | {"match_rounds": 1, "turn_seconds": 0}
    table.room = await table[0].create("paodekuai", private=True, options=options)
    for player in table:
        await player.do("join", room=table.room, ready=True)
    for player in table:
        await player.wait_for("round_start")
    await play(table)
    match = await match_path(caller(on_redis, ADMIN_TOKEN), table)
    await archive(on_redis)
    redis.command("DEL", keys.of_room(table.room).head)

    for path in f"/api/rooms/{table.room}/rounds/1", f"{match}/rounds/1":
        tokens = None, stranger.token, table[1].token, ADMIN_TOKEN
        statuses = [(await caller(on_redis, token).get(path)).status_code for token in tokens]
        assert statuses == [401, 403, 200, 200]


async def test_a_match_s_rounds_show_with_it_and_are_counted_from_its_first(server, caller):
    table = await server.table("paodekuai", **SHORT, match_rounds=2)
    await play(table, 4)
    client = caller(server, table[0].token)
    path = await match_path(client, table)

    for n in 1, 2:
        in_room = await client.read(f"/api/rooms/{table.room}/rounds/{n + 2}")
        assert await client.read(f"{path}/rounds/{n}") == in_room
    for n in 0, 3:
        assert "rounds 1 to 2" in (await client.get(f"{path}/rounds/{n}")).json()["message"]


async def test_a_forfeit_lengthens_a_round_that_is_already_archived(server, caller):
    table = await server.table("paodekuai", **SHORT, match_rounds=5, on_leave="forfeit")
    await play(table)
    await archive(server)
    await chat(table, 3)
    await table[1].do("leave", room=table.room)
    client = caller(server, table[0].token)
    path = await match_path(client, table)
    before = await history(client, table.room)

    await archive(server)

    assert await history(client, table.room) == before
    assert before[1][0]["steps"][-1]["seq"] == table[0].seq
    assert await client.read(f"{path}/rounds/1") == before[1][0]
    assert server.node.context.metrics.rounds_archived == 1


@pytest.mark.parametrize("failing", ["the database", "the store"])
async def test_a_failure_on_the_way_loses_and_repeats_nothing(server, caller, monkeypatch, failing):
    table = await server.table("paodekuai", **SHORT)
    await play(table, 3)
    before = await history(client := caller(server), table.room)

    async def fail(*args):
        raise DatabaseAway("stopped")

    with monkeypatch.context() as patch:
        if failing == "the store":
            patch.setattr(server.node.context.store.retention, "drop", fail)
        else:
            patch.setattr(server.node.database, "write", fail)
        with pytest.raises(StoreError):
            await server.node.archiver.consume()
    assert server.node.context.metrics.rooms_waiting_for_archive == 1
    assert await history(client, table.room) == before
    await archive(server)

    assert await count(server, rounds) == 3
    assert await history(client, table.room) == before


@pytest.mark.parametrize("with_its_deal", [False, True])
async def test_a_room_of_which_the_database_has_more_is_closed_and_its_replay_stays(
    servers, redis, database, caller, by_hand, with_its_deal
):
    server = await servers.start(redis=redis.url, database=database)
    table = await server.table("paodekuai", **SHORT, match_rounds=2, next_round_seconds=0)
    await play(table)
    if not with_its_deal:
        await deal(table)
    names = redis.command("KEYS", "cardhall:{*")
    backup = {name: redis.command("DUMP", name) for name in names}
    if with_its_deal:
        await deal(table)
    await play(table)
    await archive(server)
    match = await match_path(caller(server), table)

    async def replays():
        anyone = caller(server)
        return await history(anyone, table.room), await anyone.read(f"{match}/rounds/2")

    before = await replays()
    await server.aclose()
    redis.command("FLUSHALL")
    for name, dump in backup.items():
        redis.command("RESTORE", name, 0, dump)

    server = await servers.start(redis=redis.url, database=database)
    await until_async(lambda: is_retired(server, table.room))
    await archive(server)

    player = await server.player(token=table[0].token)
    assert await player.refusal("join", room=table.room) == "no_such_room"
    assert await replays() == before
    assert await count(server, rounds) == 2


async def is_retired(server, room):
    return await server.store.owner(room) is None


async def test_a_list_begins_with_the_first_round_that_is_kept(server, caller):
    table = await server.table("paodekuai", **SHORT)
    await play(table, 9)
    await archive(server)
    await server.node.database.write(
        lambda db: db.execute(rounds.delete().where(rounds.c.round < 6))
    )

    page = await caller(server).read(f"/api/rooms/{table.room}/rounds", limit=2)

    assert ([round["round"] for round in page["rounds"]], page["next"]) == ([6, 7], 7)


@pytest.mark.parametrize("damaged", ["checkpoint", "step"])
async def test_a_room_that_cannot_be_read_holds_up_no_other(
    on_redis, redis, caller, caplog, damaged
):
    tables = [await on_redis.table("paodekuai", **SHORT) for _ in range(2)]
    for table in tables:
        await play(table)
    room = keys.of_room(tables[0].room)
    if damaged == "checkpoint":
        redis.command("HSET", room.head, "checkpoint", "nonsense")
    else:
        redis.command("DEL", room.steps)
        redis.command("XADD", room.steps, tables[0][0].seq, "s", "nonsense")
        await caller(on_redis, tables[0][0].token).delete("/api/players/me")

    for _ in range(2):
        await on_redis.node.archiver.consume()

    assert await count(on_redis, rounds) == 1
    assert caplog.messages.count("room_not_archived") == 1
    assert len(await on_redis.store.rounds(tables[0].room, 1, 10)) == 1


async def test_a_room_that_cannot_be_archived_is_kept_while_it_is_tried(on_redis, redis):
    closed, open = [await on_redis.table("paodekuai", **SHORT, rounds=n) for n in (1, 2)]
    for table in closed, open:
        await play(table)
    heads = [keys.of_room(table.room).head for table in (closed, open)]
    await until(lambda: redis.command("TTL", heads[0]) > 0)
    redis.command("EXPIRE", heads[0], 60)
    for head in heads:
        redis.command("HSET", head, "checkpoint", "nonsense")

    await on_redis.node.archiver.consume()

    assert redis.command("TTL", heads[0]) > 29 * 24 * 3600
    assert redis.command("TTL", heads[1]) == -1


async def test_while_the_database_is_away_only_what_it_has_is_refused(on_redis, caller):
    table = await on_redis.table("paodekuai", **SHORT)
    await play(table)
    await archive(on_redis)
    await on_redis.node.database.close()

    assert (await caller(on_redis, table[0].token).do("/game/getcards"))["Cardpool"]["cards"]
    await deal(table)
    await play(table)
    path = f"/api/rooms/{table.room}/rounds"
    assert (await caller(on_redis).get(f"{path}/1")).json()["code"] == "unavailable"
    assert (await caller(on_redis).read(f"{path}/2"))["complete"]


async def test_a_closed_room_waits_for_the_database_past_its_retention(
    servers, redis, database, by_hand
):
    server = await servers.start(redis=redis.url, database=database, retention_hours=0)
    table = await server.table("paodekuai", **SHORT, rounds=1)
    await play(table)
    head = keys.of_room(table.room).head
    await until(lambda: redis.command("TTL", head) > 29 * 24 * 3600)

    await archive(server)

    assert redis.command("KEYS", f"{head}*") == []
    assert await count(server, rounds) == 1


async def test_nodes_archive_by_themselves_on_a_redis_cluster(
    servers, redis_cluster, postgres, caller, monkeypatch
):
    monkeypatch.setattr(plan, "PART_STEPS", 3)
    plain = await servers.start(redis=redis_cluster.url)
    tables = [await plain.table("paodekuai", **SHORT, rounds=2) for _ in range(6)]
    for number, table in enumerate(tables):
        await play(table, 1 + number % 2)
    before = [await history(caller(plain), table.room) for table in tables]
    await plain.aclose()

    one, _ = await servers.cluster(redis=redis_cluster.url, database=postgres)

    async def all_have_left():
        return not any([await one.store.rounds(table.room, 1, 1) for table in tables])

    await until_async(all_have_left)
    after = [await history(caller(one), table.room) for table in tables]
    assert [listed["rounds"] for listed, _ in after] == [listed["rounds"] for listed, _ in before]
    assert [replays for _, replays in after] == [replays for _, replays in before]


async def test_the_database_is_given_only_what_the_replicas_have(servers, redis, by_hand):
    server = await servers.start(redis=redis.url, database="none")
    table = await server.table("paodekuai", **SHORT)
    await play(table)
    redis.command("ZADD", keys.jobs(Topic.MATCHES, 0), 1, "a match")

    for replicas in 0, 1:
        store = redis_store(redis.url, 1000, 60, replicas)
        reads = store.retention.read([table.room], 1), jobs(store, Topic.MATCHES)
        outcomes = await asyncio.gather(*reads, return_exceptions=True)
        await store.close()
        assert [isinstance(outcome, StoreError) for outcome in outcomes] == [bool(replicas)] * 2
