"""Deletion, export and expiry of archived rounds."""

import pytest
from sqlalchemy import select

from cardhall_server.archive import player_index, writing
from cardhall_server.database.tables import room_players, rooms, rounds
from cardhall_server.runtime.deletion_cache import digest_of
from support.archiving import (
    SHORT,
    archive,
    chat,
    count,
    history,
    match_path,
    play,
    stored_bytes,
)
from support.wire import Table

DAY_MS = 24 * 3600 * 1000


async def table_with(server, token):
    players = [await server.player(token=token), await server.player()]
    return await Table.start(players, "paodekuai", None, SHORT)


@pytest.mark.parametrize("archived_first", [True, False])
async def test_a_deleted_player_is_in_no_round(server, caller, archived_first):
    gone, stays = await server.player("Zenobia"), await server.player("Stays")
    table = await Table.start([gone, stays], "paodekuai", None, SHORT | {"match_rounds": 25})
    for seat in 0, 1:
        await chat(table, 2, seat)
    await play(table, 25)
    client = caller(server, stays.token)
    match = await match_path(client, table)
    traces = gone.welcome["player"], "Zenobia", "of seat 0"
    before = str(await history(client, table.room))
    assert all(trace in before for trace in traces)
    if archived_first:
        await archive(server)

    await caller(server, gone.token).delete("/api/players/me")

    shown = await history(client, table.room)
    assert not any(trace in str(shown) for trace in traces)
    assert all(word in str(shown) for word in ("Deleted player", "Stays", "of seat 1"))
    await archive(server)
    await server.node.eraser.erase()
    assert await history(client, table.room) == shown
    assert await client.read(f"{match}/rounds/1") == shown[1][0]
    stored = await stored_bytes(server)
    assert b"Stays" in stored
    assert not any(trace.encode() in stored for trace in traces)
    read = server.node.database.read
    listed = await read(lambda db: db.scalars(select(room_players.c.digest)).all())
    assert listed == [digest_of(stays.welcome["player"])]
    assert await read(writing.next_deletion) is None


async def test_an_export_has_the_player_s_rounds_and_chat(server, caller):
    player = await server.player()
    for length in 22, 1:
        table = await table_with(server, player.token)
        for seat in 0, 1:
            await chat(table, 1, seat)
        await play(table, length)
    await archive(server)
    client = caller(server, player.token)

    pages = [await client.read("/api/players/me/export")]
    while pages[-1]["next"]:
        pages.append(await client.read("/api/players/me/export", after=pages[-1]["next"]))

    exported = [round for page in pages for round in page["rounds"]]
    assert len(pages) == 2
    assert sorted(round["round"] for round in exported) == [1, *range(1, 23)]
    assert all(round["hand"] and round["cards"] is None for round in exported)
    assert [line["text"] for page in pages for line in page["chat"]] == ["line 0 of seat 0"] * 2
    await client.delete("/api/players/me")
    export = await client.read("/api/players/me/export")
    assert export["rounds"] == export["chat"] == []


async def test_archive_days_remove_old_rounds(servers, database, by_hand, monkeypatch):
    monkeypatch.setattr(writing, "_REMOVED_AT_ONCE", 2)
    server = await servers.start(database=database, archive_days=2)
    await play(await server.table("paodekuai", **SHORT), 5)
    await archive(server)

    for days, kept in (1, [5, 1, 2]), (3, [0, 0, 0]):
        await server.node.archiver.tidy(server.node.context.now_ms() + days * DAY_MS)
        assert [await count(server, table) for table in (rounds, rooms, room_players)] == kept


async def assert_forgotten(server, client, room, *traces):
    """In replies and in SQL, also while only writes to the database fail."""
    for _ in "before its rounds are rewritten", "and after":
        shown = str(await history(client, room, limit=100))
        assert not any(trace in shown for trace in traces)
        await archive(server)
        await server.node.eraser.erase()
    server.node.database._writes_fail = server.node.context.metrics.database_away = True
    shown, stored = str(await history(client, room, limit=100)), await stored_bytes(server)
    assert not any(trace in shown or trace.encode() in stored for trace in traces)


async def test_one_who_left_a_long_round_is_forgotten(server, caller):
    table = await server.table("paodekuai", **SHORT, match_rounds=1, on_leave="forfeit")
    await chat(table, 510, seat=1)
    await table[0].do("leave", room=table.room)
    await archive(server)

    await caller(server, table[0].token).delete("/api/players/me")

    await assert_forgotten(server, caller(server), table.room, table[0].welcome["player"])


async def test_one_whose_bot_plays_on_is_forgotten_in_later_rounds(server, caller):
    gone, stays = await server.player("Zenobia"), await server.player()
    options = SHORT | {"match_rounds": 3, "on_leave": "bot", "bot_seconds": 0}
    table = await Table.start([gone, stays], "paodekuai", None, options)
    await gone.do("leave", room=table.room)

    await caller(server, gone.token).delete("/api/players/me")

    while not stays.seen("match_over"):
        if stays.prompt:
            move, stays.prompt = stays.default_move(), None
            await stays.do("move", **move)
        elif len(stays.seen("round_over")) == len(stays.seen("round_start")):
            await stays.do("ready", room=table.room)
            await stays.wait_for("round_start", len(stays.seen("round_over")) + 1)
        else:
            await stays.read()
    await assert_forgotten(server, caller(server), table.room, gone.welcome["player"], "Zenobia")


async def test_rooms_whose_rounds_have_expired_end_no_export_early(server, caller, monkeypatch):
    monkeypatch.setattr(player_index, "_PAGE_PARTS", 1)
    token, codes = (await server.player()).token, []
    for _ in range(3):
        await play(table := await table_with(server, token))
        codes.append(table.room)
    await archive(server)
    expired = rounds.delete().where(rounds.c.room < max(codes))
    await server.node.database.write(lambda db: db.execute(expired))

    export = await caller(server, token).read("/api/players/me/export")

    assert [round["room"] for round in export["rounds"]] == [max(codes)]
