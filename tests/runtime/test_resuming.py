import pytest
from websockets.exceptions import ConnectionClosedOK

from cardhall_server.store.base import StoreError
from support.waiting import until
from support.wire import HANDS


async def test_a_returning_player_gets_each_missed_step_with_its_own_secrets(server):
    table = await server.table(hands=HANDS)
    gone = table[1]
    await gone.close()
    await table[0].do("move", **table[0].default_move())

    back = await server.player(token=gone.token)
    reply = await back.resume(gone)

    assert (reply["t"], reply["seat"], reply["seq"]) == ("ok", 1, back.seq)
    assert reply["prompt"] == back.seen("object_now")[0]
    assert reply["waiting_for"]["seats"] == [1, 2, 3]
    assert "cards" not in back.seen("played")[0]
    await table[0].catch_up(back.seq)
    assert [event["connected"] for event in table[0].seen("presence")] == [False, True]


async def test_steps_already_sent_on_a_socket_are_not_sent_again(server):
    table = await server.table(hands=HANDS)
    await table.play_defaults(2)

    assert (await table[0].do("join", room=table.room, since=1))["t"] == "ok"
    assert len(table[0].seen("played")) == 1


async def test_500_steps_can_be_resumed_and_no_more(server):
    table = await server.table()
    watcher = await server.player()
    await watcher.do("join", room=table.room, watch=True)
    ids = [await table[0].send("chat", room=table.room, text="hi") for _ in range(500)]
    await table[0].reply_to(ids[-1])

    assert (await (await server.player()).resume(watcher))["t"] == "ok"
    await table[0].do("chat", room=table.room, text="one more")
    assert (await (await server.player()).resume(watcher))["t"] == "snapshot"


@pytest.mark.parametrize("mark", [{"since": 10**6}, {"epoch": 99}], ids=["ahead", "other epoch"])
async def test_a_place_that_the_journal_does_not_have_gets_a_snapshot(server, mark):
    table = await server.table()
    back = await server.player(token=table[2].token)

    snapshot = await back.resume(table[2], **mark)

    assert (snapshot["t"], len(snapshot["view"]["hand"])) == ("snapshot", 13)


async def test_resuming_never_takes_a_new_seat(server):
    player = await server.player()
    room = await player.create()

    assert (await player.do("join", room=room, since=0))["seat"] is None
    assert (await player.do("join", room=room))["seat"] == 0


async def test_a_newer_socket_takes_the_seat_and_the_older_is_sent_away(server):
    table = await server.table()
    newer = await server.player(token=table[0].token)

    await newer.resume(table[0])

    assert (await table[0].next("detached"))["code"] == "replaced"
    bye = await table[0].read()
    assert (bye["t"], bye["code"], bye["retry"]) == ("bye", "replaced", False)
    with pytest.raises(ConnectionClosedOK):
        await table[0].read()
    assert (await newer.do("move", **newer.default_move()))["seq"] == table[1].seq + 1


async def test_nothing_that_a_replaced_socket_sends_counts(server):
    table = await server.table()
    older, move = table[0], table[0].default_move()
    await older.do("join", game="paodekuai")
    newer = await server.player(token=older.token)
    await newer.do("join", room=table.room)

    assert await older.refusal("move", **move) == "not_seated"
    await older.do("leave", room=table.room)
    await older.close()

    assert (await newer.do("move", **move))["seq"] == table[1].seq + 1


async def test_a_replaced_socket_that_joins_again_is_the_newest(server):
    table = await server.table()
    older, move = table[0], table[0].default_move()
    await older.do("join", game="paodekuai")
    newer = await server.player(token=older.token)
    await newer.do("join", room=table.room)
    await older.next("detached")

    assert (await older.do("join", room=table.room))["seat"] == 0

    assert await newer.goodbye() == ("replaced", False)
    assert (await older.do("move", **move))["t"] == "events"


async def test_a_replaced_socket_may_watch_and_then_take_the_seat_back(server):
    table = await server.table()
    older = table[0]
    await older.do("join", game="paodekuai")
    await (await server.player(token=older.token)).do("join", room=table.room)
    await older.next("detached")
    await older.do("join", room=table.room, watch=True)

    assert (await older.do("join", room=table.room))["seat"] == 0


async def test_a_leave_that_follows_a_join_at_once_counts_for_a_past_spectator(server):
    player = await server.player()
    room = await (await server.player()).create()
    await player.do("join", room=room, watch=True)
    await player.do("leave", room=room)

    await player.send("join", room=room)
    await player.do("leave", room=room)

    assert not any((await player.do("join", room=room, watch=True))["seats"])


async def test_a_player_may_watch_its_own_table_without_giving_up_the_seat(server):
    table = await server.table()
    screen = await server.player(token=table[0].token)

    snapshot = await screen.do("join", room=table.room, watch=True)
    for _ in range(2):
        await screen.do("leave", room=table.room)

    assert (snapshot["seat"], snapshot["view"]["hand"]) == (None, None)
    assert (await table[0].do("move", **table[0].default_move()))["t"] == "events"


async def test_a_seat_can_be_left_from_a_socket_that_never_joined(server):
    table = await server.table()

    await (await server.player(token=table[0].token)).do("leave", room=table.room)

    assert (await table[0].next("detached"))["code"] == "removed"
    assert (await table[1].wait_for("round_over"))["left"] == [0]


async def test_the_end_of_a_closed_room_can_still_be_resumed_and_resent(server):
    table = await server.table("paodekuai", ["3S", "4S"], seats=2, rounds=1)
    move = table[0].default_move()
    await table[0].send("move", **move)
    await table[1].wait_for("room_closed")

    back = await server.player(token=table[0].token)
    await back.resume(table[0])

    assert back.seen("round_over")[0]["winners"] == [0]
    assert (await back.do("move", **move))["duplicate"] is True
    assert await back.refusal("ready", room=table.room) == "no_such_room"
    assert server.node.registry.rooms == {}


async def test_a_replaced_socket_cannot_take_the_seat_back_before_it_is_told(server):
    table = await server.table()
    older, newer = table[0], await server.player(token=table[0].token)
    server.store.hold()
    await table[1].send("chat", room=table.room, text="holding up the commits")
    await until(lambda: server.store.batches)
    joining = await newer.send("join", room=table.room)
    await newer.create()

    await older.send("join", room=table.room)
    await older.create()
    server.store.release()

    assert (await older.next("bye"))["code"] == "replaced"
    await newer.reply_to(joining)
    assert (await newer.do("move", **newer.default_move()))["t"] == "events"


async def test_a_snapshot_of_a_closed_room_says_so(server):
    table = await server.table("paodekuai", ["3S", "4S"], seats=2, rounds=1)
    await table.play_defaults()

    snapshot = await (await server.player(token=table[0].token)).resume(table[0], epoch=99)

    assert (snapshot["closed"], snapshot["last_round"]["winners"]) == (True, [0])


async def test_a_closed_room_repeats_no_step_to_a_socket_that_had_it(server):
    table = await server.table("paodekuai", ["3S", "4S"], seats=2, rounds=1)
    await table.play_defaults()
    late = await server.player(token=table[1].token)
    late.room, late.seq = table.room, 0

    for socket in (table[0], late, late):
        assert (await socket.do("join", room=table.room, since=0))["t"] == "ok"
        assert len(socket.seen("room_closed")) == 1


async def test_missed_steps_that_would_fill_the_queue_give_way_to_a_snapshot(server):
    table = await server.table()
    ids = [await table[0].send("chat", room=table.room, text="🃏" * 500) for _ in range(200)]
    await table[0].reply_to(ids[-1])

    back = await server.player(token=table[1].token)

    assert (await back.resume(table[1]))["t"] == "snapshot"
    assert back.seen("chat") == []


@pytest.mark.parametrize(("error", "is_a_bug"), [(StoreError, False), (KeyError, True)])
async def test_steps_that_cannot_be_read_give_way_to_a_snapshot(
    server, monkeypatch, caplog, error, is_a_bug
):
    async def read(*arguments):
        raise error

    table = await server.table()
    monkeypatch.setattr(server.node.context.store.journal, "read", read)
    back = await server.player(token=table[1].token)

    assert (await back.resume(table[1]))["t"] == "snapshot"
    assert ("resume_failed" in caplog.messages) is is_a_bug
