"""The history of matches, with and without their game's code."""

import asyncio
import json

import msgpack
import pytest

from cardhall_engine.registry import GAMES
from cardhall_engine.shuffle import commitment
from cardhall_server.store.redis import keys
from support.calls import Caller
from support.peek import STILL, deal_again, play_rounds
from support.waiting import until

pytestmark = pytest.mark.usefixtures("peek")


def words_in(*replies):
    return set(json.dumps(replies).split('"'))


def steps_sent_to(player):
    steps = [message for message in player.messages if message["t"] == "events"]
    return {step["seq"]: {k: v for k, v in step.items() if k != "id"} for step in steps}


async def test_a_rounds_cards_and_secret_come_only_once_its_match_is_over(server, caller, admin):
    table = await server.table("peek", seats=2, **STILL)
    path, anyone = f"/api/rooms/{table.room}/rounds", caller(server)
    await play_rounds(table, 1)
    before = await anyone.read(path)

    await deal_again(table)
    await play_rounds(table, 2)  # the last of the first match, and the first of the second

    assert [(r["cards"], r["secret"]) for r in before["rounds"]] == [(None, None)]
    assert (before["matches"], before["last_match"]) == ([], None)
    listed, (over,) = await admin.read(path), table[0].seen("match_over")
    *revealed, hidden = listed["rounds"]
    assert [(r["match"], r["match_round"]) for r in listed["rounds"]] == [(1, 1), (1, 2), (2, 1)]
    assert [round["secret"] for round in revealed] == over["secrets"]
    assert all(commitment(r["pool"], r["secret"]) == r["commitment"] for r in revealed)
    assert [len(round["cards"]) for round in revealed] == [52, 52]
    assert (hidden["result"]["reason"], hidden["cards"], hidden["secret"]) == ("won", None, None)
    assert (listed["matches"], listed["last_match"]) == ([over], over)
    assert over in (await anyone.read(f"{path}/2"))["steps"][-1]["events"]


@pytest.mark.parametrize("ring", [False, True])
async def test_no_route_shows_a_folded_hand_or_the_seed(server, caller, admin, ring):
    table = await server.table("holdem", seats=3, ring=ring, **STILL)
    room, rival = table.room, caller(server, table[2].token)
    hands = [player.seen("round_start")[0]["hand"] for player in table]
    state = server.node.registry.rooms[room].room.state
    hidden = {*hands[0], *hands[1], state.seed, state.round.secret}
    for seat in (0, 1):
        await table.move(seat, "fold")
    back = await server.player(token=table[2].token)

    await back.do("join", room=room, since=0)
    await back.do("join", room=room)
    old_route = await rival.read("/game/getcards", roomId=room)
    shown = [back.messages, old_route, await rival.do("/game/roundover", roomId=room)]
    shown.append((await admin.delete(f"/api/admin/rooms/{room}")).json())
    for reader in (rival, admin):
        shown += [await reader.read(f"/api/rooms/{room}/rounds{n}") for n in ("", "/1")]

    assert set(hands[2]) <= words_in(shown)
    assert not hidden & words_in(shown)
    assert (old_route["Cardpool"]["cards"], old_route["myCards"].count("|")) == ("", 1)


async def test_a_forfeit_between_rounds_ends_the_last_rounds_replay(server, caller):
    table = await server.table("peek", seats=2, on_leave="forfeit", **STILL)
    path, anyone = f"/api/rooms/{table.room}/rounds", caller(server)
    await play_rounds(table, 1)
    await table[1].do("leave", room=table.room)
    over = await table[0].wait_for("match_over")
    await table[1].do("join", room=table.room)
    await deal_again(table)
    await play_rounds(table, 2)

    first = await anyone.read(path, limit=1)
    rest = await anyone.read(path, after=first["next"])

    assert (first["matches"], first["rounds"][0]["secret"]) == ([over], over["secrets"][0])
    assert [round["round"] for round in rest["rounds"]] == [2, 3]
    assert [match["match"] for match in rest["matches"]] == [2]
    assert over in (await anyone.read(f"{path}/1"))["steps"][-1]["events"]


@pytest.mark.parametrize("game", list(GAMES))
async def test_in_every_game_a_replay_is_what_each_seat_was_sent(servers, caller, game):
    server = await servers.start()
    table = await server.table(game, seats=GAMES[game].options().seats, **STILL)
    await table.play_defaults(20)

    for player in table:
        replay = await caller(server, player.token).read(f"/api/rooms/{table.room}/rounds/1")
        sent = steps_sent_to(player)
        assert replay["steps"] == [
            sent[seq] for seq in range(replay["steps"][0]["seq"], player.seq + 1)
        ]


async def cheered_round(server):
    table = await server.table("peek", seats=3, **STILL)
    watcher = await server.player()
    await watcher.do("join", room=table.room, watch=True, since=0)
    offer = await table[1].wait_for("offer")
    await table[1].do("move", room=table.room, prompt=offer["prompt"], move={"t": "cheer"})
    await play_rounds(table, 1)
    await watcher.do("join", room=table.room, watch=True)
    return table, watcher


@pytest.mark.parametrize("closed", [False, True])
async def test_without_the_game_a_replay_is_still_what_each_was_sent(
    servers, redis, monkeypatch, closed
):
    first = await servers.start(redis=redis.url)
    table, watcher = await cheered_round(first)
    path = f"/api/rooms/{table.room}/rounds/1"
    if closed:
        await deal_again(table)
        first.node.registry.rooms[table.room].fail(RuntimeError())
        await table[0].wait_for("room_closed")

    async def replays(server):
        for member in (*table, watcher):
            async with Caller(server, member.token) as caller:
                yield await caller.read(path)

    with_game = [replay async for replay in replays(first)]
    await first.aclose()
    monkeypatch.delitem(GAMES, "peek")
    without = [replay async for replay in replays(await servers.start(redis=redis.url))]

    assert without == with_game
    for member, replay in zip((*table, watcher), without, strict=True):
        sent = steps_sent_to(member)
        assert replay["steps"] == [sent[step["seq"]] for step in replay["steps"]]
        assert replay["complete"]
    assert ["good luck" in words_in(replay) for replay in without] == [True, True, False, False]
    assert ["topCard" in words_in(replay) for replay in without] == [True, True, True, False]


async def test_with_neither_the_game_nor_a_manifest_no_event_of_the_game_is_served(
    servers, redis, monkeypatch, caller
):
    first = await servers.start(redis=redis.url)
    table, _ = await cheered_round(first)
    await first.aclose()
    head = keys.of_room(table.room).head
    checkpoint = msgpack.unpackb(redis.command("HGET", head, "checkpoint"), strict_map_key=False)
    del checkpoint["manifest"]  # as release bbb04d4 stored a room
    redis.command("HSET", head, "checkpoint", msgpack.packb(checkpoint))
    monkeypatch.delitem(GAMES, "peek")
    reader = caller(await servers.start(redis=redis.url), table[0].token)

    (round,) = (await reader.read(f"/api/rooms/{table.room}/rounds"))["rounds"]
    replay = await reader.read(f"/api/rooms/{table.room}/rounds/1")

    assert (round["result"], replay["complete"]) == (table[0].seen("round_over")[0], False)
    kinds = {event["t"] for step in replay["steps"] for event in step["events"]}
    assert kinds == {"round_start", "view", "waiting_for", "round_over"}


async def test_history_is_no_way_to_guess_room_codes(servers, caller):
    server = await servers.start(dev=False, wrong_codes_per_minute=2)
    room, guesser = await (await server.player()).create(), caller(server)

    codes = ["BCDFGH", "BCDFGJ", "BCDFGK", room]
    replies = [await guesser.get(f"/api/rooms/{code}/rounds") for code in codes]

    assert [reply.status_code for reply in replies] == [404, 404, 429, 429]


async def test_with_replicas_history_waits_for_the_owners_commit(servers, processes, caller):
    master = processes.redis()
    replica = processes.redis("--replicaof", "127.0.0.1", master.port)
    await until(lambda: "Finished with success" in replica.output)
    server = await servers.start(redis=master.url, redis_replicas=1)
    table = await server.table("peek", seats=2, **STILL)
    await play_rounds(table, 1)
    waiting = server.node.registry.rooms[table.room].subscribers._queue
    server.store.hold()
    await table[0].send("chat", room=table.room, text="not yet confirmed")
    await until(lambda: waiting)

    reading = asyncio.create_task(caller(server).read(f"/api/rooms/{table.room}/rounds"))

    await until(lambda: len(waiting) == 2 or reading.done())
    assert not reading.done()
    server.store.release()
    assert len((await reading)["rounds"]) == 1
