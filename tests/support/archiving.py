"""Playing short rounds, archiving them by hand, and reading them again."""

from sqlalchemy import func, select
from zstandard import decompress

from cardhall_server.database.round_parts import Part
from cardhall_server.database.tables import rooms, rounds
from support.waiting import until_async

SHORT = {"seats": 2, "hand_size": 3}


async def archive(server):
    await server.node.archiver.consume()
    while server.node.context.metrics.rooms_waiting_for_archive:
        await server.node.archiver.consume()


async def play(table, rounds=1):
    """From a deal to the end of a round."""
    for round in range(rounds):
        if round:
            await deal(table)
        await table.play_defaults()


async def deal(table):
    dealt = len(table[0].seen("round_start"))
    for player in table:
        await player.do("ready", room=table.room)
    for player in table:
        await player.wait_for("round_start", dealt + 1)


async def chat(table, lines, seat=0):
    for line in range(lines):
        await table[seat].do("chat", room=table.room, text=f"line {line} of seat {seat}")
    await table.catch_up()


async def history(client, room, **query):
    """All that the routes say of a room."""
    listed = await client.read(f"/api/rooms/{room}/rounds")
    replays = []
    for round in listed["rounds"]:
        path = f"/api/rooms/{room}/rounds/{round['round']}"
        replays.append(await client.read(path, **query))
        while replays[-1]["next"]:
            replays.append(await client.read(path, after=replays[-1]["next"], **query))
    return listed, replays


async def count(server, table):
    query = select(func.count()).select_from(table)
    return await server.node.database.read(lambda db: db.scalar(query))


async def stored_bytes(server):
    """All of the archive, uncompressed."""

    def read(db):
        parts = [Part(**row._asdict()).unpack() for row in db.execute(select(rounds))]
        heads = [decompress(data) for data in db.scalars(select(rooms.c.data))]
        return b"".join([*heads, *(entry + b"".join(steps) for entry, steps in parts)])

    return await server.node.database.read(read)


async def match_path(client, table):
    """Of the table's latest match, once it is recorded."""
    await table[0].wait_for("match_over")
    path = f"/api/matches/{table[0].seen('match_over')[-1]['id']}"

    async def is_recorded():
        return (await client.get(path)).status_code == 200

    await until_async(is_recorded)
    return path
