"""A round of very large steps is archived in small parts, a few at a time."""

import asyncio

import pytest
from sqlalchemy import select
from zstandard import ZstdCompressor

from cardhall_server.archive import archiver, packing, writing
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.round_parts import PART_BYTES, Part
from cardhall_server.database.tables import rounds
from support.archiving import SHORT, archive, match_path, play


@pytest.fixture
async def server(servers, redis, tmp_path, by_hand, monkeypatch):
    monkeypatch.setattr(archiver, "_TRANSACTION_BYTES", PART_BYTES)
    database = f"sqlite:///{tmp_path}/players.db"
    return await servers.start(redis=redis.url, database=database, chat_length=15_000)


async def long_match(server):
    table = await server.table("paodekuai", **SHORT, match_rounds=1)
    for line in range(200):
        await table[0].do("chat", room=table.room, text=f"{line} ".ljust(15_000, "x"))
        await table.catch_up()
    await play(table)
    return table


async def test_parts_and_transactions_are_bounded_and_history_is_whole(server, caller, monkeypatch):
    def store_rounds(db, new, compressor, usual=writing.store_rounds):
        written.append(sum(part.size for each in new for part in each.parts))
        usual(db, new, compressor)

    written, table, reader = [], await long_match(server), caller(server)
    monkeypatch.setattr(writing, "store_rounds", store_rounds)
    path = await match_path(reader, table)
    before = await steps_of(reader, f"/api/rooms/{table.room}/rounds/1")

    await archive(server)

    rows = await server.node.database.read(lambda db: db.execute(select(rounds)).all())
    assert max(Part(**row._asdict()).size for row in rows) < PART_BYTES * 1.01
    assert max(written) < 2.1 * PART_BYTES < 3_000_000 < sum(written)
    assert await steps_of(reader, f"{path}/rounds/1") == before


async def test_a_match_that_is_half_archived_is_not_shown_as_whole(server, caller, monkeypatch):
    table, reader = await long_match(server), caller(server)
    path = await match_path(reader, table)
    before = await steps_of(reader, f"/api/rooms/{table.room}/rounds/1")

    async def write_once(*args, usual=server.node.database.write):
        await usual(*args)
        raise DatabaseAway("it has just gone")

    with monkeypatch.context() as patch, pytest.raises(DatabaseAway):  # noqa: PT012
        patch.setattr(server.node.database, "write", write_once)
        await archive(server)

    assert await steps_of(reader, f"{path}/rounds/1") == before


async def steps_of(reader, path):
    pages = [await reader.read(path)]
    while pages[-1]["next"]:
        pages.append(await reader.read(path, after=pages[-1]["next"]))
    return [step for page in pages for step in page["steps"]]


async def test_a_round_is_split_at_the_same_steps_when_its_first_are_gone():
    class Journal:
        reading = 0

        async def read(self, code, first, last):
            self.reading += last - first + 1
            await asyncio.sleep(0)
            assert self.reading <= 128
            self.reading -= last - first + 1
            return [b"\xc5\x4e\x20" + bytes(20_000)] * (last - max(first, oldest) + 1)

    zeros = dict.fromkeys(("opened_ms", "round", "epoch", "match_started_ms", "ended_ms"), 0)
    planned = [(Part(room="ABCDEF", first_seq=1, last_seq=300, **zeros), b"entry")]
    starts = []
    for oldest in 1, 200:  # noqa: B007
        parts = packing.packed(Journal(), planned, ZstdCompressor())
        starts.append({part.first_seq async for part in parts})

    assert {1} < starts[1] < starts[0]
