"""A node that has no database, or can't reach it, among nodes that have one."""

import asyncio

import pytest

from cardhall_server.runtime import lease
from cardhall_server.store.base import PARTITIONS, Topic
from cardhall_server.store.redis import keys
from support.archiving import SHORT
from support.calls import ADMIN_TOKEN, JWT_SECRET, studio_token
from support.finished import shown
from support.waiting import until, until_async
from support.wire import NO_CLOCKS, Table

SECRETS = {"admin_token": ADMIN_TOKEN, "jwt_secret": JWT_SECRET}


@pytest.fixture
def start(servers, redis, tmp_path, monkeypatch):
    monkeypatch.setattr("cardhall_server.moderation.sanction_sync._POLL_SECONDS", 0.1)
    usual = {"database": f"sqlite:///{tmp_path}/players.db", "redis": redis.url, **SECRETS}
    return lambda **settings: servers.start(**usual | settings)


async def play_a_match(server):
    table = await server.table("paodekuai", match_rounds=1, matches=1, **SHORT)
    await table.play_defaults()
    return await table[0].wait_for("match_over")


async def waiting(server):
    """How many matches and rooms wait for a database."""
    count = server.node.context.store.outbox.count
    return tuple([await count(each, range(PARTITIONS)) for each in (Topic.MATCHES, Topic.ARCHIVE)])


async def sanction(admin):
    for path in "bans/ann", "mutes/bob":
        assert (await admin.put(f"/api/admin/{path}", json={"reason": "x"})).status_code == 200


async def refusals(server):
    """Of Ann's hello, and of Bob's chat."""
    hello = await (await server.socket()).ask("hello", token=studio_token("ann"))
    bob = await server.player(token=studio_token("bob"))
    await bob.do("join", game="bluff")
    return hello.get("reason"), (await bob.ask("chat", room=bob.room, text="Hi")).get("reason")


async def test_what_ends_on_a_node_with_no_database_is_recorded_by_the_others(start, caller):
    bare, full = await start(database="none"), await start()
    await until(lambda: full.node.lease.database_share == range(PARTITIONS))
    await until(lambda: bare.node.lease.feeds_database)

    over = await play_a_match(bare)

    await shown(caller(full), f"/api/matches/{over['id']}")
    await until(lambda: full.node.context.metrics.rounds_archived)
    assert (len(full.node.lease.share), full.node.lease.leads) == (PARTITIONS // 2, True)


async def test_a_rated_match_waits_though_no_node_with_a_database_runs(start, caller):
    full, options = (
        await start(),
        NO_CLOCKS | {"object_seconds": None, "hand_size": 3, "on_leave": "forfeit"},
    )
    asked = {"game": "paodekuai", "players": ["a", "b"], "ref": "r", "options": options}
    room = (await caller(full, ADMIN_TOKEN).do("/api/rooms", rated=True, **asked))["room"]
    await full.aclose()
    bare = await start(database="none")
    table = Table([await bare.player(token=studio_token(id)) for id in "ab"])
    table.room = room
    for player in table:
        await player.do("join", room=room, ready=True)
    await table[0].wait_for("round_start")

    await table[1].do("leave", room=room)

    profile = await shown(caller(await start()), "/api/players/a")
    assert profile["ratings"]["paodekuai"]["wins"] == 1


async def test_nothing_piles_up_in_a_cluster_that_has_no_database(start, monkeypatch):
    monkeypatch.setattr(lease, "_DATABASE_AWAITED_MS", 100)
    bare = await start(database="none")
    await play_a_match(bare)
    assert await waiting(bare) == (0, 0)
    full = await start()
    await until(lambda: bare.node.lease.feeds_database)
    await full.aclose()
    await until(lambda: not bare.node.lease.feeds_database)
    before = await waiting(bare)

    await play_a_match(bare)

    await until(lambda: not bare.node.registry.rooms)
    assert await waiting(bare) == before


async def test_bans_and_mutes_hold_on_a_node_with_no_database(start, caller):
    early, admin = await start(database="none"), caller(await start(), ADMIN_TOKEN)
    ann = await early.player(token=studio_token("ann"))

    await sanction(admin)

    assert await ann.goodbye() == ("banned", False)
    late = await start(database="none")
    assert await refusals(early) == await refusals(late) == ("banned", "muted")
    await admin.delete("/api/admin/bans/ann")
    assert await refusals(early) == (None, "muted")


@pytest.mark.parametrize("redis_is", ["whole", "empty", "older"])
async def test_they_hold_on_a_node_that_starts_while_the_database_is_away(
    start, caller, processes, redis, redis_is
):
    postgres = await asyncio.to_thread(processes.postgres)
    first = await start(database=postgres.url)
    admin, metadata = caller(first, ADMIN_TOKEN), first.node.context.store.metadata
    await admin.put("/api/admin/bans/another", json={"reason": "x"})
    older = await metadata.sanctions(0)
    await sanction(admin)
    whole = await metadata.sanctions(0)
    await asyncio.to_thread(postgres.kill)

    async def is_whole():
        return await metadata.sanctions(0) == whole

    if redis_is == "empty":
        redis.command("DEL", keys.SANCTIONS)
    elif redis_is == "older":
        await metadata.put_sanctions(*older)
    await until_async(is_whole)
    await first.aclose()

    assert await refusals(await start(database=postgres.url)) == ("banned", "muted")


async def test_after_a_restore_the_bans_are_those_of_the_database(start, caller, tmp_path):
    first = await start()
    await sanction(caller(first, ADMIN_TOKEN))
    await first.aclose()

    restored = await start(database=f"sqlite:///{tmp_path}/empty.db")

    assert await refusals(restored) == await refusals(await start(database="none")) == (None, None)
