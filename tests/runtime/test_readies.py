"""Between the rounds of a match, those who get ready for the same commit share a step."""

import pytest

from support.waiting import until


@pytest.fixture
async def table(server):
    """Between two hands, with a commit in flight behind which the next steps wait."""
    table = await server.table("holdem", seats=3, pause_seconds=0, next_round_seconds=600)
    await table.play_defaults()
    server.store.hold()
    await table[0].send("chat", room=table.room, text="in flight")
    await until(lambda: server.store.batches)
    return table


async def get_ready(server, table, *seats, ready=True):
    state, ids = server.node.registry.rooms[table.room].room.state, []
    for seat in seats:
        ids.append(await table[seat].send("ready", room=table.room, ready=ready))
        await until(lambda seat=seat: state.seats.at(seat).ready == ready)
    return ids


def readies_in(step):
    return [(e["seat"], e["ready"]) for e in step["events"] if e["t"] == "player_ready"]


async def test_one_step_answers_each_and_reaches_the_others(server, table):
    first, second = await get_ready(server, table, 0, 1)
    server.store.release()

    replies = await table[0].reply_to(first), await table[1].reply_to(second)

    await table.catch_up()
    for step in (*replies, table[2].messages[-1]):
        assert (step["seq"], readies_in(step)) == (table[0].seq, [(0, True), (1, True)])
    assert "id" not in table[2].messages[-1]


async def test_the_last_to_get_ready_brings_each_their_own_hand(server, table):
    ids = await get_ready(server, table, 0, 1, 2)
    server.store.release()

    replies = [await player.reply_to(id) for player, id in zip(table, ids, strict=True)]

    assert len({reply["seq"] for reply in replies}) == 1
    assert len({card for player in table for card in player.seen("round_start")[1]["hand"]}) == 6
    assert [player.seen("view")[-1]["view"]["seat"] for player in table] == [0, 1, 2]


async def test_a_change_of_mind_has_a_step_and_a_reply_of_its_own(server, table):
    ids = await get_ready(server, table, 0) + await get_ready(server, table, 0, ready=False)
    server.store.release()

    assert [readies_in(await table[0].reply_to(id)) for id in ids] == [[(0, True)], [(0, False)]]


async def test_a_snapshot_is_not_ahead_of_its_step(server, table):
    watcher, room = await server.player(), server.node.registry.rooms[table.room]
    (ready,) = await get_ready(server, table, 0)
    watch = await watcher.send("join", room=table.room, watch=True)
    await until(lambda: not room.room.draft)
    server.store.release()

    snapshot = await watcher.reply_to(watch)

    assert snapshot["seats"][0]["ready"]
    assert snapshot["seq"] == (await table[0].reply_to(ready))["seq"]


async def test_all_are_refused_if_the_commit_before_them_fails(server, table):
    ids = await get_ready(server, table, 0, 1)

    for player, id in zip(table, ids, strict=False):
        assert (await player.reply_to(id))["code"] == "unavailable"
    server.store.release()

    for player in table:
        await player.do("ready", room=table.room)
    await table[0].wait_for("round_start", 2)
