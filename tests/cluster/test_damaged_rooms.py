"""A room that is damaged in Redis is unreadable, can be removed, and harms no other."""

import pytest

from cardhall_server.store.base import Append, Ending
from cardhall_server.store.redis import keys, redis_store
from support.calls import ADMIN_TOKEN, Caller

DAMAGE = {
    "no steps": lambda room: ("DEL", room.steps),
    "no first step": lambda room: ("XDEL", room.steps, 1),
    "no last step": lambda room: ("HINCRBY", room.head, "seq", 1),
    "steps of the wrong type": lambda room: ("SET", room.steps, "rubbish"),
    "no head": lambda room: ("DEL", room.head),
    "a head of the wrong type": lambda room: ("SET", room.head, "rubbish"),
    "no seq": lambda room: ("HDEL", room.head, "seq"),
    "no checkpoint": lambda room: ("HDEL", room.head, "checkpoint"),
    "a word for a number": lambda room: ("HSET", room.head, "checkpoint_seq", "rubbish"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_room_is_refused_by_name_and_can_be_removed(
    servers, redis, tmp_path, damage
):
    database = f"sqlite:///{tmp_path}/players.db"
    server = await servers.start(redis=redis.url, admin_token=ADMIN_TOKEN, database=database)
    table, other = await server.table(), await server.table("paodekuai", ["3S", "4S"], seats=2)
    redis.command(*damage(keys.of_room(table.room)))
    server.store.spoil_next = "request"  # so that it is loaded again
    await table[0].ask("chat", room=table.room, text="hi")

    player = await server.player(token=table[0].token)
    assert (await player.ask("join", room=table.room))["reason"] == "unreadable_room"
    async with Caller(server, ADMIN_TOKEN) as admin:
        reply = await admin.delete(f"/api/admin/rooms/{table.room}")

    assert reply.json()["snapshot"]["closed"] is True
    assert (await server.player(token=player.token)).welcome["rooms"] == []
    assert await server.store.owner(table.room) is None
    await other.play_defaults()
    await server.node.archiver.archive_rooms([table.room, other.room])
    assert server.node.context.metrics.rounds_archived >= 1


@pytest.mark.parametrize(
    ("damage", "is_written"),
    [
        (lambda room: ("SET", room.head, "rubbish"), False),
        (lambda room: ("SET", room.steps, "rubbish"), False),
        (lambda room: ("XADD", room.steps, 7, "s", "from the future"), False),
        (lambda room: ("SET", room.rounds, "rubbish"), True),
        (lambda room: ("XADD", room.rounds, 7, "r", "from the future"), True),
    ],
)
async def test_a_damaged_room_fails_no_commit_of_another(redis, damage, is_written):
    store, codes = redis_store(redis.url, 1000, 60), ["AAAAAA", "BBBBBB", "CCCCCC"]
    for code in codes:
        await store.journal.create(code, code, b"checkpoint", "node")
    redis.command(*damage(keys.of_room(codes[1])))

    appends = [Append(code, 1, 0, [b"step"], endings=(Ending(1, b"entry"),)) for code in codes]
    outcomes = await store.journal.append(appends)

    await store.close()
    assert outcomes == [True, is_written, True]
