"""Recording what a release stores, for tests/store/test_released_formats.py."""

import sqlite3
from contextlib import AsyncExitStack, closing

import msgpack

from support.backend import SECRET
from support.processes import free_port
from upgrade.nodes import Node
from upgrade.tables import Table

LAST_ROUND = 4
MATCH = {"match_rounds": LAST_ROUND}
# Hold'em is played as a tournament and at a ring table, which only `rounds` can end.
TABLES = [
    ("bluff", MATCH | {"seats": 3, "max_turns": 8}),
    ("paodekuai", MATCH | {"seats": 3, "hand_size": 9}),
    ("doudizhu", MATCH),
    ("hearts", MATCH),
    ("spades", MATCH),
    ("holdem", MATCH | {"seats": 4}),
    ("holdem", {"seats": 4, "ring": True, "rounds": LAST_ROUND}),
]
# A node's name holds its host's, which has no place in the repository.
DEAD_OWNER = "gone/127.0.0.1:8000/0/000000000000"


async def record(release, processes):
    """A Redis as the release leaves it when it is killed, and what its players were last told.

    The database is locked and the webhook's address is dead, so that their queues fill.
    """
    redis, database = processes.redis(), processes.folder / "players.db"
    flags = "--redis", redis.url, "--database", f"sqlite:///{database}"
    webhook = "--webhook-url", f"http://127.0.0.1:{free_port()}", "--webhook-secret", SECRET
    node = Node(processes, release, *flags, *webhook, "--webhook-events", "match")
    async with AsyncExitStack() as stack:
        stack.enter_context(closing(sqlite3.connect(database))).execute("BEGIN IMMEDIATE")
        rooms = [await _play(Table(game, stack), node, options) for game, options in TABLES]
        closed = await _play_rated_match(Table("paodekuai", stack), node)
        node.server.kill()
    keys = sorted(set(redis.command("KEYS", "*")) - {b"cardhall:nodes"})
    commands = [command for key in keys for command in _commands_to_rebuild(redis, key)]
    stored = {"commands": commands, "rooms": rooms, "last_round": LAST_ROUND, "closed": closed}
    return msgpack.packb(stored)


async def _play(table, node, options):
    """A whole round, and then steps that no checkpoint holds."""
    await table.open(node, **options)
    await table.chat()
    await table.finish_round()
    await table.play(3)
    await table.chat()
    assert table.round == 2, f"The second round of {table} ended too soon. Record again."
    views = [snapshot["view"] for snapshot in await table.snapshots()]
    return await _history(table, node) | {"views": views}


async def _play_rated_match(table, node):
    """Its room closes, and its result waits for the database and for the webhook."""
    await table.open(node, rated=True, seats=2, hand_size=3, match_rounds=1, matches=1)
    await table.finish_round(deal_again=False)
    await table.people[0].wait_for("room_closed")
    return await _history(table, node) | {"match_over": table.people[0].seen("match_over")[0]}


async def _history(table, node):
    tokens = [person.token for person in table.people]
    replay = await node.get(f"/api/rooms/{table.room}/rounds/1", tokens[0])
    return {"room": table.room, "tokens": tokens, "replay": replay}


def _commands_to_rebuild(redis, key):
    match redis.command("TYPE", key):
        case b"hash":
            for field, value in redis.command("HGETALL", key).items():
                yield "HSET", key, field, DEAD_OWNER if key.endswith(b":owners") else value
        case b"stream":
            for id, fields in redis.command("XRANGE", key, "-", "+"):
                yield "XADD", key, id, *(word for pair in fields.items() for word in pair)
        case b"zset":
            for member in redis.command("ZRANGE", key, 0, -1):
                yield "ZADD", key, redis.command("ZSCORE", key, member), member
        case b"string":
            yield "SET", key, redis.command("GET", key)
        case other:
            raise NotImplementedError(f"{key} is a {other}, which can't be recorded.")
