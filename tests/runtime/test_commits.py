"""Nobody hears of a step before the store has it, and a failed commit loses nothing."""

import asyncio

import pytest

from cardhall_server.transport.coalescer import WriteCoalescer
from support.waiting import until
from support.wire import HANDS


async def heard_so_far(player):
    """Making a room takes a trip to the store but no commit, so all that was sent comes first."""
    before = len(player.messages)
    await player.create()
    return player.messages[before:-1]


def seq_in_memory(server, table):
    return server.node.registry.rooms[table.room].room.state.seq


async def test_no_step_snapshot_duplicate_or_refusal_overtakes_a_commit(server):
    table, watcher = await server.table(hands=HANDS), await server.player()
    move = table[0].default_move()
    server.store.hold()
    await table[0].send("move", **move)
    await until(lambda: server.store.batches)

    resend = await table[0].send("move", **move)
    late = await table[1].send("move", **move)
    watch = await watcher.send("join", room=table.room, watch=True)
    assert [await heard_so_far(player) for player in (*table, watcher)] == [[]] * 5
    server.store.release()

    assert (await table[0].reply_to(resend))["duplicate"]
    assert (await table[1].reply_to(late))["code"] == "stale_prompt"
    assert (await watcher.reply_to(watch))["view"]["pile"] == 2
    assert len(table[1].seen("played")) == 1


async def test_what_arrives_during_a_commit_goes_in_one_batch(server):
    tables = [await server.table("paodekuai", seats=2) for _ in range(4)]
    server.store.hold()
    await tables[0][0].send("chat", room=tables[0].room, text="first")
    await until(lambda: server.store.batches)

    for table in tables[1:]:
        for player in table:
            await player.send("chat", room=table.room, text="meanwhile")
        await until(lambda table=table: seq_in_memory(server, table) == table[0].seq + 2)
    server.store.release()
    await tables[3][0].wait_for("chat", 2)

    assert [[len(append.steps) for append in batch] for batch in server.store.batches] == [
        [1],
        [2, 2, 2],
    ]


@pytest.mark.parametrize(("lost", "resent"), [("request", "events"), ("reply", "ok")])
async def test_a_move_whose_outcome_is_unknown_counts_once(server, lost, resent):
    table = await server.table(hands=HANDS)
    move = table[0].default_move()
    server.store.spoil_next = lost

    assert await table[0].refusal("move", **move) == "unavailable"
    assert (await table[0].do("move", **move))["t"] == resent

    await table.catch_up()
    assert [len(player.seen("played")) for player in table] == [1] * 4
    await table.play_defaults()
    assert table[0].seen("round_over")[0]["reason"] == "won"


@pytest.mark.parametrize("lost", ["request", "reply"])
async def test_a_join_and_a_leave_whose_outcome_is_unknown_can_be_resent(server, lost):
    ann, bob = await server.player(), await server.player()
    room = await ann.create()
    await ann.do("join", room=room)

    for command in ("join", "leave"):
        server.store.spoil_next = lost
        assert await bob.refusal(command, room=room) == "unavailable"
        await bob.do(command, room=room)

    await ann.wait_for("player_left")
    assert len(ann.seen("player_joined")) == 1


async def test_a_commit_that_hangs_is_answered_unavailable(servers):
    server = await servers.start()
    table = await server.table()
    server.store.hold()

    assert await table[0].refusal("move", **table[0].default_move()) == "unavailable"
    server.store.release()

    await table.play_defaults(1)
    assert len(table[3].seen("played")) == 1


async def test_a_step_that_is_held_back_precedes_the_next_reply(servers, monkeypatch):
    monkeypatch.setattr(WriteCoalescer, "_sweep", lambda self, when: None)
    server = await servers.start()
    # More than the setting takes, so that the table counts as fast on any machine.
    object.__setattr__(server.node.context.settings, "hold_ms", 10**13)
    table = await server.table(hands=HANDS)

    await table[0].do("move", **table[0].default_move())
    await table[1].wait_for("object_now")
    await table[1].do("move", **table[1].default_move())
    await (await table[0].socket.ping())

    assert len(table[0].socket.recv_messages.frames) == 0
    await table[0].do("ping")
    assert table[0].seen("accepted") == [{"t": "accepted", "seat": 1}]


@pytest.mark.parametrize("alone", [True, False])
async def test_only_a_node_with_nothing_to_relay_blocks_its_loop(servers, redis, alone):
    settings = {"redis": redis.url, "commit_window_ms": 100}
    server = await servers.start(**settings) if alone else (await servers.cluster(**settings))[0]
    players = [await server.player() for _ in range(3)]
    rooms = [await player.create() for player in players]

    async def chat(player, room):
        await player.do("join", room=room)
        for _ in range(5):
            await player.do("chat", room=room, text="hello")

    await asyncio.gather(*map(chat, players, rooms))

    assert max(map(len, server.store.batches)) > 1
    assert bool(server.sleeps) == alone
