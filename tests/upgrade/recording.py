"""Recording what a release stores, for tests/store/test_released_formats.py."""

from contextlib import AsyncExitStack

import msgpack

from upgrade.nodes import Node
from upgrade.tables import Table

SHORT_ROUNDS = {"bluff": {"seats": 3, "max_turns": 8}, "paodekuai": {"seats": 3, "hand_size": 9}}
# A node's name holds its host's, which has no place in the repository.
DEAD_OWNER = "gone/127.0.0.1:8000/0/000000000000"


async def record(release, processes):
    """A Redis as the release leaves it when it is killed, and what its players were last told."""
    redis = processes.redis()
    node = Node(processes, release, "--redis", redis.url)
    async with AsyncExitStack() as stack:
        rooms = [await _play(Table(game, stack), node) for game in await node.games()]
        node.server.kill()
    assert not node.errors(), node.errors()
    keys = sorted(set(redis.command("KEYS", "*")) - {b"cardhall:nodes"})
    commands = [command for key in keys for command in _commands_to_rebuild(redis, key)]
    return msgpack.packb({"commands": commands, "rooms": rooms})


async def _play(table, node):
    """A whole round, and then steps that no checkpoint holds."""
    await table.open(node, **SHORT_ROUNDS.get(table.game, {}))
    await table.chat()
    await table.finish_round()
    await table.play(3)
    await table.chat()
    assert table.round == 2, f"The second round of {table} ended too soon. Record again."
    tokens = [person.token for person in table.people]
    return {
        "room": table.room,
        "tokens": tokens,
        "views": [snapshot["view"] for snapshot in await table.snapshots()],
        "replay": await node.get(f"/api/rooms/{table.room}/rounds/1", tokens[0]),
    }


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
