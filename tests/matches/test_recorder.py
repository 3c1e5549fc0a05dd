"""From the store to the database: each match once, whatever fails; and what is removed later."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from msgspec import msgpack, structs
from sqlalchemy import select

from cardhall_server.database import tables
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.tables import deletions, metadata
from cardhall_server.deletion.deleter import delete_player
from cardhall_server.matches import queries, removal
from cardhall_server.matches.recorder import Recorder
from cardhall_server.matches.writing import record_matches
from cardhall_server.player_ids import new_alias
from cardhall_server.runtime.context import real_context
from cardhall_server.settings import Settings
from cardhall_server.store.base import StoreError, Topic, partition_of
from cardhall_server.store.redis import keys
from support.finished import JANUARY_MS, finished
from support.outbox import jobs
from support.waiting import until_async

DAY_MS = 24 * 3600 * 1000
NOW_MS = JANUARY_MS + 10 * DAY_MS
ALIAS = new_alias(bytes(12))


@pytest.fixture
async def context(redis):
    context = real_context(Settings(redis=redis.url, archive_days=5))
    await context.store.open()
    yield replace(context, now_ms=lambda: NOW_MS)
    await context.close()


@pytest.fixture
def recorder(context, db):
    return Recorder(context, SimpleNamespace(leads=True, alone=True), db)


def queue(redis, *matches):
    for match in matches:
        name = keys.jobs(Topic.MATCHES, partition_of(match.room))
        redis.command("ZADD", name, match.ended_ms, msgpack.encode(match))


def everything(db, table):
    return db.execute(select(table).order_by(*table.primary_key)).all()


def dump(db):
    return str([everything(db, table) for table in metadata.sorted_tables])


async def tidy(recorder, now_ms):
    while await recorder.tidy(now_ms):
        pass


async def test_matches_are_recorded_in_the_order_of_their_ends(redis, recorder, db, context):
    matches = [finished("a", "b") for _ in range(45)]
    unsettled = finished("a", "b", ended_ms=NOW_MS + 1)
    queue(redis, unsettled, *reversed(matches))

    while await recorder.consume(NOW_MS):
        pass

    rows = await db.read(everything, tables.matches)
    assert [row.id for row in rows] == [match.over.id for match in matches]
    assert (context.metrics.matches_recorded, context.metrics.matches_waiting) == (45, 1)


async def test_matches_keep_their_order_when_one_partition_has_more_than_a_batch(
    redis, recorder, db
):
    matches = [finished("a", "b", room="BUSY", opened_ms=number) for number in range(25)]
    matches.append(finished("a", "b", room="QUIET"))
    queue(redis, *matches)

    while await recorder.consume(NOW_MS):
        pass

    rows = await db.read(everything, tables.matches)
    assert [row.id for row in rows] == [match.over.id for match in matches]


async def test_a_failure_before_the_store_forgets_a_match_counts_it_once(
    redis, recorder, db, context, monkeypatch
):
    async def fail(matches):
        raise StoreError("lost")

    queue(redis, finished("a", "b"))
    with monkeypatch.context() as patch:
        patch.setattr(context.store.outbox, "remove", fail)
        with pytest.raises(StoreError):
            await recorder.consume(NOW_MS)
    await tidy(recorder, NOW_MS)
    await recorder.consume(NOW_MS)

    assert (await db.read(queries.ratings_of, "paodekuai", "a"))["a"].matches == 1
    assert await jobs(context.store, Topic.MATCHES) == []


async def test_what_waits_shows_while_the_database_is_away(redis, recorder, db, context):
    queue(redis, finished("a", "b", ended_ms=NOW_MS - 9000), finished("a", "b", ended_ms=NOW_MS))
    metrics = context.metrics

    await db.close()
    with pytest.raises(DatabaseAway):
        await recorder.consume(NOW_MS)
    assert (metrics.matches_waiting, metrics.oldest_waiting_match_ms) == (2, 9000)

    await db.open()
    await recorder.consume(NOW_MS)
    assert (metrics.matches_waiting, metrics.oldest_waiting_match_ms) == (0, 0)


async def test_no_entry_holds_up_those_after_it(redis, recorder, db, context, caplog):
    odd = finished("a", "b\0", totals=(2**64 - 1, -(2**63)), names=("'; DROP\0--", "%s :x"))
    twice = finished("a", "a", "x" * 9000)
    unfit = [
        finished("a", "b", game="\0"),
        finished("a", "b", opened_ms=2**63),
        finished("a", "b", names=()),
    ]
    redis.command("ZADD", keys.jobs(Topic.MATCHES, 0), 1, b"\xc1 not a match")
    queue(redis, odd, twice, *unfit, finished("a", "b", names=("A\0", "B")))

    await recorder.consume(NOW_MS)

    stored = await db.read(queries.stored_match, odd.over.id)
    assert (structs.replace(stored, ratings={}), [*stored.ratings]) == (odd, [0])
    profile = await db.read(queries.profile_of, "a")
    assert (profile.name, profile.ratings["paodekuai"].matches) == ("A", 3)
    assert [job.due_ms > NOW_MS for job in await jobs(context.store, Topic.MATCHES)] == [True] * 4
    assert "matches_unreadable" in caplog.messages


async def test_matches_that_the_database_refuses_hold_up_none_and_are_recorded_later(
    redis, recorder, db, context, caplog
):
    def run(db, statement):
        db.exec_driver_sql(statement).close()

    await db.write(run, "ALTER TABLE matches ADD fault text DEFAULT 'FULL' CHECK (room <> fault)")
    refused = [finished("a", "b", room="FULL", opened_ms=number) for number in range(21)]
    queue(redis, *refused, finished("a", "b"))

    while await recorder.consume(NOW_MS):
        pass

    assert (await db.read(queries.ratings_of, "paodekuai", "a"))["a"].matches == 1
    assert caplog.messages.count("match_not_recorded") == context.metrics.matches_waiting == 21

    await db.write(run, "ALTER TABLE matches DROP COLUMN fault")
    for _ in range(2):
        await recorder.consume(NOW_MS + 10 * 60 * 1000)

    assert (await db.read(queries.ratings_of, "paodekuai", "a"))["a"].matches == 22
    assert context.metrics.matches_waiting == 0


async def test_a_node_that_does_not_lead_takes_what_is_overdue(redis, context, db):
    match = finished("a", "b")
    queue(redis, match, finished("a", "b", ended_ms=NOW_MS - 1000))

    context.spawn(Recorder(context, SimpleNamespace(leads=False, alone=False), db).run())

    await until_async(lambda: db.read(queries.stored_match, match.over.id))
    assert len(await db.read(everything, tables.matches)) == 1


async def test_a_deletion_reaches_every_match_and_those_still_on_their_way(
    recorder, db, monkeypatch
):
    monkeypatch.setattr(removal, "AT_ONCE", 2)
    recent_ms = NOW_MS - 5
    matches = [finished("gone", "b", private=n % 2 == 0, ended_ms=recent_ms) for n in range(7)]
    await db.write(record_matches, matches)

    await db.write(delete_player, "gone", ALIAS, NOW_MS)
    running = finished("b", "gone", started_ms=NOW_MS, ended_ms=NOW_MS + 9)
    await db.write(record_matches, [running])

    page, _ = await db.read(queries.matches_of, "b", "b", queries.NEWEST, 99)
    assert [sorted(match.names) for match in page] == [["Deleted player", "Name of b"]] * 8
    assert "gone" in await db.read(dump)
    await tidy(recorder, NOW_MS)
    assert "gone" not in await db.read(dump)
    assert len(await db.read(everything, tables.match_players)) == 8


async def test_a_deleted_player_who_plays_again_starts_anew(db, monkeypatch):
    monkeypatch.setattr(removal, "AT_ONCE", 1)
    await db.write(record_matches, [finished("back", "b") for _ in range(3)])
    await db.write(delete_player, "back", ALIAS, NOW_MS)
    new = finished("back", "b", ended_ms=NOW_MS + 9)

    await db.write(record_matches, [new])

    page, next = await db.read(queries.matches_of, "back", "", queries.NEWEST, 9)
    assert ([structs.replace(match, ratings={}) for match in page], next) == ([new], None)
    assert (await db.read(queries.profile_of, "back")).ratings["paodekuai"].matches == 1


async def test_old_matches_go_and_ratings_stay(recorder, db, monkeypatch):
    monkeypatch.setattr(removal, "AT_ONCE", 2)
    old = [finished("rated", "b"), *(finished("once", "still", rated=False) for _ in range(4))]
    new = finished("still", "b", rated=False, ended_ms=NOW_MS - 5 * DAY_MS)
    await db.write(record_matches, [*old, new])

    await tidy(recorder, NOW_MS)

    assert [row.id for row in await db.read(everything, tables.matches)] == [new.over.id]
    assert len(await db.read(everything, tables.match_players)) == 2
    profiles = await db.read(everything, tables.profiles)
    assert [row.player for row in profiles] == ["b", "rated", "still"]


async def test_a_tombstone_goes_only_long_after_it_has_done_its_work(recorder, db):
    await db.write(delete_player, "gone", ALIAS, NOW_MS)

    await tidy(recorder, NOW_MS + 99 * DAY_MS)
    await db.write(lambda db: db.execute(deletions.update().values(rounds_rewritten=True)).close())
    await tidy(recorder, NOW_MS + 35 * DAY_MS)
    assert len(await db.read(everything, deletions)) == 1

    await tidy(recorder, NOW_MS + 37 * DAY_MS)
    assert await db.read(everything, deletions) == []


async def test_in_memory_a_rating_goes_with_the_last_match(context, db):
    in_memory = replace(context, settings=Settings(archive_days=5))
    recent = finished("stays", "b", ended_ms=NOW_MS)
    await db.write(record_matches, [finished("goes", "stays"), recent])

    await tidy(Recorder(in_memory, SimpleNamespace(leads=True, alone=True), db), NOW_MS)

    assert "goes" not in await db.read(dump)
    assert (await db.read(queries.profile_of, "stays")).ratings["paodekuai"].matches == 2
    counts = await db.read(everything, tables.rating_counts)
    assert sum(row.players for row in counts if (row.season, row.level) == ("", 0)) == 2
