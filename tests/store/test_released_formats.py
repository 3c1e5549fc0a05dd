"""What a release stored must open in every later one. These files are never made again.

Each has the Redis commands that rebuild a database, and what its players were last told. Every
game of that release has a room there, with a bot, a finished round and a running one. Since
3ba690c there is also a closed room, whose rated match waits for the database and the webhook.
"""

from pathlib import Path

import msgpack
import pytest

from cardhall_engine.messages import tag_of
from cardhall_engine.registry import GAMES
from cardhall_protocol.events import ROOM_EVENTS
from cardhall_server.store.redis import keys
from support.backend import SECRET, Backend
from support.calls import Caller
from support.released import holds
from support.waiting import until, until_async
from support.wire import Table
from upgrade.releases import LATEST

STORED = sorted(Path(__file__).parent.glob("format-*.msgpack"))


def restore(redis, path):
    stored = msgpack.unpackb(path.read_bytes())
    for command in stored["commands"]:
        redis.command(*command)
    return stored


async def play_until_round_ends(table, round):
    """From the second round, which was running."""
    while len(table[0].seen("round_over")) < round - 1:
        if mover := next((player for player in table if player.prompt), None):
            move = mover.default_move()
            if {"bid", "pass"} == {*mover.prompt["moves"]}:  # if all passed, it would not count
                move["move"] = {"t": "bid", "points": 3}
            reply = await mover.ask("move", **move)
            # The bot's objection may close a prompt before its player answers.
            assert reply["t"] == "events" or reply["code"] == "stale_prompt", reply
        else:
            await table[0].read()
        await table.catch_up()
    assert table[0].seen("round_over")[-1]["round"] == round


def test_the_latest_release_has_its_file_with_every_game():
    (path,) = (path for path in STORED if path.stem.endswith(LATEST))

    rooms = msgpack.unpackb(path.read_bytes())["rooms"]

    assert {room["replay"]["game"] for room in rooms} == GAMES.keys() - {"euchre"}


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rooms_go_on_and_its_history_is_whole(servers, redis, path):
    stored = restore(redis, path)
    server = await servers.start(redis=redis.url)

    for room in stored["rooms"]:
        table = Table([await server.player(token=token) for token in room["tokens"]])
        for player, view in zip(table, room["views"], strict=True):
            assert player.welcome["rooms"] == [room["room"]]
            snapshot = await player.do("join", room=room["room"])
            assert holds(snapshot["view"], view)
            assert snapshot["game_id"].endswith(f"{snapshot['game']}@1")
        async with Caller(server, room["tokens"][0]) as caller:
            assert holds(await caller.read(f"/api/rooms/{room['room']}/rounds/1"), room["replay"])

        await play_until_round_ends(table, 2)
        if "last_round" in stored:
            await play_to_the_end(table, room, stored["last_round"])


async def play_to_the_end(table, room, last_round):
    for round in range(3, last_round + 1):
        for player in table:
            await player.do("ready", room=room["room"])
        await play_until_round_ends(table, round)
    (over,) = table[0].seen("match_over")
    results = room["replay"]["result"], *table[0].seen("round_over")
    scores = zip(*(result["scores"] for result in results), strict=True)
    assert (over["first_round"], over["last_round"]) == (1, last_round)
    assert over["totals"] == list(map(sum, scores))


async def test_a_match_that_waited_is_posted_recorded_and_rated(servers, redis, database):
    closed = restore(redis, Path(__file__).with_name("format-1-3ba690c.msgpack"))["closed"]
    over = closed["match_over"]
    with Backend() as backend:
        webhook = {"webhook_url": backend.url, "webhook_secret": SECRET}
        for key in redis.command("KEYS", "*:results"):  # due now, whatever the clock said then
            redis.command("ZUNIONSTORE", key, 1, key, "WEIGHTS", 0)
        server = await servers.start(redis=redis.url, database=database, **webhook)

        (post,) = await until(lambda: backend.results)

    assert (post["id"], post["winners"]) == (over["id"], over["winners"])
    async with Caller(server, closed["tokens"][0]) as caller:

        async def recorded():
            return (await caller.read("/api/players/me/matches"))["matches"]

        (match,) = await until_async(recorded)
        assert (match["id"], match["rated"]) == (over["id"], True)
        assert holds(await caller.read(f"/api/rooms/{closed['room']}/rounds/1"), closed["replay"])


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rounds_open_without_their_games(servers, redis, monkeypatch, path):
    stored = restore(redis, path)
    for name in list(GAMES):
        monkeypatch.delitem(GAMES, name)
    server = await servers.start(redis=redis.url)

    for room in stored["rooms"]:
        async with Caller(server, room["tokens"][0]) as caller:
            listed = await caller.read(f"/api/rooms/{room['room']}/rounds")
            replay = await caller.read(f"/api/rooms/{room['room']}/rounds/1")

        assert [round["result"] is None for round in listed["rounds"]] == [False, True]
        if "last_round" in stored:  # since 3ba690c, a room lists its game's secret fields
            assert holds(replay, room["replay"])
            continue
        assert (replay["hand"], replay["complete"]) == (room["replay"]["hand"], False)
        kinds = {event["t"] for step in replay["steps"] for event in step["events"]}
        assert {"round_start", "round_over"} <= kinds <= set(map(tag_of, ROOM_EVENTS))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
async def test_its_rounds_are_archived(servers, redis, database, path):
    stored = restore(redis, path)
    server = await servers.start(redis=redis.url, database=database)

    finished = len(stored["rooms"]) + ("closed" in stored)
    await until(lambda: server.node.context.metrics.rounds_archived == finished)

    for room in stored["rooms"]:
        assert await server.store.rounds(room["room"], 1, 1) == []
        async with Caller(server, room["tokens"][0]) as caller:
            for _ in "with its room in the store", "and without":
                replay = await caller.read(f"/api/rooms/{room['room']}/rounds/1")
                assert holds(replay, room["replay"])
                redis.command("DEL", *keys.of_room(room["room"])[:2])
