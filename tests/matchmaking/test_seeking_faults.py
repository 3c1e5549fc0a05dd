"""Seekers whose node is killed, with real processes and a real Redis."""

import pytest

from upgrade.nodes import Node
from upgrade.releases import WORKING_TREE

TABLE = {"game": "paodekuai", "seats": 2}


@pytest.fixture
def start(processes, redis, tmp_path):
    flags = "--redis", redis.url, "--database", f"sqlite:///{tmp_path}/players.db"
    return lambda: Node(processes, WORKING_TREE, *flags)


async def seeker(live, node, earlier=None):
    player = await live.player(node.server, earlier and earlier.token)
    await player.do("seek", **TABLE)
    return player


async def table_of(players):
    (room,) = {(await player.next("matched"))["room"] for player in players}
    return room


async def deal(players, room):
    for player in players:
        await player.do("join", room=room, ready=True)
    for player in players:
        await player.wait_for("round_start")


async def test_seekers_keep_their_table_or_their_place_and_get_one_seat(start, live):
    doomed, survivor = start(), start()
    pair = [await seeker(live, doomed) for _ in range(2)]
    room = await table_of(pair)
    await pair[0].do("join", room=room, ready=True)
    waiting = await seeker(live, doomed)

    doomed.server.kill()

    pair = [await seeker(live, survivor, player) for player in pair]
    others = [await seeker(live, survivor, waiting), await seeker(live, survivor)]
    assert await table_of(pair) == room
    other_room = await table_of(others)
    await deal(pair, room)
    await deal(others, other_room)
    players = [await live.player(survivor.server, player.token) for player in pair + others]
    assert [player.welcome["rooms"] for player in players] == [[room]] * 2 + [[other_room]] * 2
    assert survivor.errors() == []
