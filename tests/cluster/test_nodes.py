"""Two nodes in this process, on a real Redis."""

import asyncio
import gc
import json
from functools import reduce

import msgpack
import pytest
from websockets.exceptions import InvalidStatus

from cardhall_server.cluster.remote_client import RemoteClient
from cardhall_server.cluster.remote_room import RemoteRoom
from cardhall_server.gateway.session import Session
from cardhall_server.runtime.room import LocalRoom
from cardhall_server.store.redis import keys
from support.live import finish, status_of
from support.waiting import until
from support.wire import HANDS, Table


async def mixed_table(nodes, **options):
    """The first node owns the room, and has the even seats."""
    players = [await nodes[seat % 2].player() for seat in range(4)]
    return await Table.start(players, "bluff", HANDS, options)


async def test_a_token_and_its_seats_are_known_on_every_node(nodes):
    table = await mixed_table(nodes)

    elsewhere = await nodes[1].player(token=table[0].token)

    assert elsewhere.welcome["rooms"] == [table.room]
    await elsewhere.resume(table[0])
    assert await table[0].goodbye() == ("replaced", False)


async def test_quick_matches_on_two_nodes_fill_the_same_tables(nodes):
    crowd = [await nodes[number % 2].player() for number in range(12)]

    snapshots = await asyncio.gather(*(player.do("join", game="bluff") for player in crowd))

    rooms = [snapshot["room"] for snapshot in snapshots]
    assert sorted(map(rooms.count, set(rooms))) == [4, 4, 4]


async def test_a_table_that_is_listed_but_gone_is_dropped_from_quick_matches(nodes, redis):
    gone = await (await nodes[0].player()).create()
    await nodes[0].aclose()
    redis.command(
        "DEL", *redis.command("KEYS", f"*:room:{gone}"), *redis.command("KEYS", "*:owners")
    )
    for room in list(nodes[1].node.registry.rooms.values()):
        room.give_up(moved=False)

    assert (await (await nodes[1].player()).do("join", game="bluff"))["room"] != gone


async def test_a_relayed_command_without_an_id_gets_a_reply_without_one(nodes):
    room = await (await nodes[0].player()).create()
    console = await nodes[1].player(text=True)

    await console.socket.send(json.dumps({"t": "join", "room": room}))

    assert "id" not in await console.next("snapshot")


async def test_when_the_owner_drains_its_relayed_players_go_on_without_a_word(nodes):
    table = await mixed_table(nodes, turn_seconds=600)

    await nodes[0].node.drain()

    for seat in (0, 2):
        assert await table[seat].goodbye() == ("restart", True)
        earlier, table[seat] = table[seat], await nodes[1].player(token=table[seat].token)
        assert (await table[seat].resume(earlier))["t"] == "ok"
    await table.play_defaults()
    assert table[1].seen("round_over")[0]["reason"] == "won"
    assert [message["t"] for message in table[1].messages].count("snapshot") == 1


async def test_a_draining_node_is_alive_but_not_ready_and_turns_new_sockets_away(nodes):
    async def statuses():
        return [await asyncio.to_thread(status_of, nodes[0], p) for p in ("/healthz", "/readyz")]

    assert await statuses() == [200, 200]

    await nodes[0].node.drain()

    assert await statuses() == [200, 503]
    with pytest.raises(InvalidStatus, match="503"):
        await nodes[0].socket()


async def test_until_its_bye_a_socket_on_a_draining_node_plays_on(nodes):
    table = await mixed_table(nodes)

    await nodes[0].node.membership.hand_over()

    await table.play_defaults()
    assert table[0].seen("round_over")[0]["reason"] == "won"
    assert list(nodes[1].node.registry.rooms) == [table.room]


async def test_who_does_not_come_back_after_a_handover_is_said_to_have_gone(nodes):
    table = await mixed_table(nodes)

    await nodes[0].node.drain()

    await table[1].wait_for("presence", 2)
    assert [(e["seat"], e["connected"]) for e in table[1].seen("presence")] == [
        (0, False),
        (2, False),
    ]


async def test_a_room_that_only_waits_on_a_clock_is_taken_over_and_autoplay_goes_with_it(nodes):
    maker, player = await nodes[0].player(), await nodes[1].player()
    clocks = {"turn_seconds": 0.05, "object_seconds": 0.05, "bot_seconds": 0.02, "max_turns": 25}
    room = await maker.create(options=clocks)
    await player.do("join", room=room, ready=True)
    for _ in range(3):
        await player.do("add_bot", room=room)
    await player.wait_for("presence")

    await nodes[0].node.drain()

    await player.wait_for("round_over")
    assert player.epoch > 1
    assert len(player.seen("presence")) == 1
    assert {event["autoplay"] for event in player.seen("presence")} == {True}


async def test_a_room_with_nobody_in_it_is_taken_over_and_expires(servers, redis):
    first, second = await servers.cluster(redis=redis.url, idle_seconds=2, retention_hours=0)
    room = await (await first.player()).create()

    await first.aclose()

    await until(lambda: room in second.node.registry.rooms)
    await until(lambda: not redis.command("KEYS", f"*{room}*"))


async def test_what_cannot_be_relayed_is_refused_and_troubles_nobody_else(nodes):
    table = await mixed_table(nodes)
    move = {"t": "move", "id": 70, "room": table.room, "prompt": 1}
    deep_key = reduce(lambda inner, _: (inner,), range(20), ())

    await table[1].socket.send(json.dumps(move | {"move": {"t": 10**30}}))
    await table[1].socket.send(msgpack.packb(move | {"id": 71, "move": {deep_key: 1}}))

    assert [(await table[1].reply_to(id))["code"] for id in (70, 71)] == ["bad_message"] * 2
    await table.play_defaults()
    assert table[0].seen("presence") == []


async def test_leases_that_redis_has_forgotten_leave_no_room_with_two_owners(nodes, redis):
    table = await mixed_table(nodes)
    first, second = (server.node.registry for server in nodes)

    redis.command("DEL", keys.NODES)
    await second._context.store.journal.claim(table.room, second.lease.node, [])

    await until(lambda: table.room not in first.rooms)
    await table.play_defaults()
    assert table[0].seen("round_over")[0]["reason"] == "won"


async def test_games_and_tokens_outlive_a_redis_that_is_emptied(nodes, servers, redis, live):
    table = await live.table(*nodes)

    redis.command("FLUSHALL")

    await finish(table)
    await until(lambda: redis.command("EXISTS", keys.META))
    later = await servers.start(redis=redis.url)
    assert (await later.player(token=table[0].token)).id == table[0].id


async def test_lost_messages_are_made_good_from_the_journal(nodes):
    table = await mixed_table(nodes)
    broker = nodes[0].node.context.store.broker
    publish = broker.publish
    broker.publish = lambda messages: asyncio.sleep(0)

    await table[0].do("move", **table[0].default_move())
    await table[2].wait_for("object_now")
    broker.publish = publish

    await table.play_defaults()
    assert len({len(player.seen("played")) for player in table}) == 1
    assert table[1].seen("round_over")[0]["reason"] == "won"


async def test_rooms_that_have_come_and_gone_leave_nothing_behind(servers, redis):
    nodes = await servers.cluster(redis=redis.url, retention_hours=0, idle_seconds=3)
    before = set(redis.command("KEYS", "*"))

    async def come_and_go(number):
        players = [await node.player() for node in nodes]
        table = await Table.start(players, "paodekuai", ["3S", "4S"], {"rounds": number % 2})
        await table.play_defaults()
        await players[1].do("join", game="bluff")
        for player in players:
            await player.close()

    await asyncio.gather(*map(come_and_go, range(20)))

    def nothing_is_left():
        gc.collect()
        kinds = LocalRoom | RemoteRoom | RemoteClient | Session
        return not [thing for thing in gc.get_objects() if isinstance(thing, kinds) and ours(thing)]

    def ours(thing):
        context = getattr(thing, "_context", None)
        return context is None or any(context is node.node.context for node in nodes)

    await until(lambda: set(redis.command("KEYS", "*")) == before)
    await until(nothing_is_left)
