"""What a release stored must open in every later one. These files are never made again.

Each has the Redis commands that rebuild a database, and what its players were last told. Every
built-in game has a room there, with a bot, a finished round and a running one.
"""

from pathlib import Path

import msgpack
import pytest

from cardhall_engine.messages import tag_of
from cardhall_engine.registry import GAMES
from cardhall_protocol.events import ROOM_EVENTS
from cardhall_server.store.redis import keys
from support.calls import Caller
from support.released import holds
from support.waiting import until
from support.wire import Table

STORED = sorted(Path(__file__).parent.glob("format-*.msgpack"))


def test_there_is_a_released_format():
    assert STORED


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rooms_go_on_and_its_history_is_whole(servers, redis, path):
    stored = msgpack.unpackb(path.read_bytes())
    for command in stored["commands"]:
        redis.command(*command)
    server = await servers.start(redis=redis.url)

    for room in stored["rooms"]:
        table = Table([await server.player(token=token) for token in room["tokens"]])
        for player, view in zip(table, room["views"], strict=True):
            assert player.welcome["rooms"] == [room["room"]]
            assert holds((await player.do("join", room=room["room"]))["view"], view)
        async with Caller(server, room["tokens"][0]) as caller:
            assert holds(await caller.read(f"/api/rooms/{room['room']}/rounds/1"), room["replay"])

        while not table[0].seen("round_over"):
            if mover := next((player for player in table if player.prompt), None):
                reply = await mover.ask("move", **mover.default_move())
                # The bot's objection may close a prompt before its player answers.
                assert reply["t"] == "events" or reply["code"] == "stale_prompt", reply
            else:
                await table[0].read()
            await table.catch_up()

        assert table[0].seen("round_over")[0]["round"] == 2


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rounds_open_without_their_games(servers, redis, monkeypatch, path):
    stored = msgpack.unpackb(path.read_bytes())
    for command in stored["commands"]:
        redis.command(*command)
    for name in list(GAMES):
        monkeypatch.delitem(GAMES, name)
    server = await servers.start(redis=redis.url)

    for room in stored["rooms"]:
        async with Caller(server, room["tokens"][0]) as caller:
            listed = await caller.read(f"/api/rooms/{room['room']}/rounds")
            replay = await caller.read(f"/api/rooms/{room['room']}/rounds/1")

        assert [round["result"] is None for round in listed["rounds"]] == [False, True]
        assert (replay["hand"], replay["complete"]) == (room["replay"]["hand"], False)
        kinds = {event["t"] for step in replay["steps"] for event in step["events"]}
        assert {"round_start", "round_over"} <= kinds <= set(map(tag_of, ROOM_EVENTS))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rounds_are_archived(servers, redis, database, path):
    stored = msgpack.unpackb(path.read_bytes())
    for command in stored["commands"]:
        redis.command(*command)
    server = await servers.start(redis=redis.url, database=database)

    await until(lambda: server.node.context.metrics.rounds_archived == len(stored["rooms"]))

    for room in stored["rooms"]:
        assert await server.store.rounds(room["room"], 1, 1) == []
        async with Caller(server, room["tokens"][0]) as caller:
            for _ in "with its room in the store", "and without":
                replay = await caller.read(f"/api/rooms/{room['room']}/rounds/1")
                assert holds(replay, room["replay"])
                redis.command("DEL", *keys.of_room(room["room"])[:2])
