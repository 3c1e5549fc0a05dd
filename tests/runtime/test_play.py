import pytest

from cardhall_engine.registry import GAMES
from support.wire import HANDS


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("text", [False, True], ids=["msgpack", "json"])
async def test_echoing_the_default_finishes_a_game_with_one_reply_for_each_id(server, game, text):
    still = {"pause_seconds": 0, "next_round_seconds": 0}
    table = await server.table(game, seats=GAMES[game].options().seats, text=text, **still)

    await table.play_defaults()

    reason = "no_bid" if game == "doudizhu" else "won"
    assert {player.seen("round_over")[0]["reason"] for player in table} == {reason}
    for player in table:
        ids = [message["id"] for message in player.messages if "id" in message]
        assert ids == list(range(1, next(player.ids)))


async def test_of_objections_sent_together_the_first_counts(server):
    table = await server.table(hands=HANDS)
    await table.move(0, "play", cards=["2C"], claim="Q")
    objection = {**table[1].default_move(), "move": {"t": "object"}}

    ids = [await player.send("move", **objection) for player in table[1:]]
    replies = [await player.reply_to(id) for player, id in zip(table[1:], ids, strict=True)]

    assert sorted(r.get("code", r["t"]) for r in replies) == ["events", *["stale_prompt"] * 2]
    assert [len(player.seen("objected")) for player in table[1:]] == [1, 1, 1]


async def test_a_resent_move_is_a_duplicate(server):
    table = await server.table(hands=HANDS)
    move = table[0].default_move()

    first, again = await table[0].do("move", **move), await table[0].do("move", **move)

    assert again == {"t": "ok", "id": again["id"], "duplicate": True, "seq": first["seq"]}


async def test_clocks_and_bots_move_without_being_asked(server):
    player = await server.player()
    room = await player.create(
        options={"turn_seconds": 0.01, "object_seconds": 0.01, "bot_seconds": 0}
    )
    await player.do("join", room=room, ready=True)
    for _ in range(3):
        await player.do("add_bot", room=room)

    await player.wait_for("round_over")

    assert {event["seat"] for event in player.seen("timed_out")} == {0}
    assert player.seen("presence")[0]["autoplay"] is True


async def test_a_spectator_hears_every_step_and_no_card_and_has_no_say(server):
    table = await server.table(hands=HANDS)
    watcher = await server.player()
    snapshot = await watcher.do("join", room=table.room, watch=True)
    assert (snapshot["seq"], snapshot["seat"], snapshot["view"]["hand"]) == (
        table[0].seq,
        None,
        None,
    )

    assert await watcher.refusal("move", **table[0].default_move()) == "not_seated"
    assert await watcher.refusal("chat", room=table.room, text="psst") == "not_seated"
    assert await watcher.refusal("add_bot", room=table.room) == "not_seated"
    await table.play_defaults(1)

    assert "cards" not in await watcher.wait_for("played")
    assert [event["t"] for event in watcher.events] == ["played", "waiting_for"]


async def test_chat_stays_text_and_a_key_makes_it_safe_to_resend(server):
    table = await server.table()
    text = "<b>Γεια</b> 你好 {room}"

    replies = [await table[0].do("chat", room=table.room, text=text, key=7) for _ in range(2)]

    assert [reply["t"] for reply in replies] == ["events", "ok"]
    assert await table[1].wait_for("chat") == {"t": "chat", "seat": 0, "text": text}


async def test_a_leaver_hears_the_end_of_the_round_and_then_no_more(server):
    table = await server.table()

    assert (await table[0].do("leave", room=table.room))["t"] == "ok"
    await table[1].do("chat", room=table.room, text="bye")
    await table[0].do("ping")

    assert table[0].seen("round_over")[0]["reason"] == "player_left"
    assert table[0].seen("chat") == []
    for room in (table.room, "BCDFGH", "no such thing"):
        assert (await table[0].do("leave", room=room))["t"] == "ok"


async def test_an_unready_seat_is_removed_and_told_so(server):
    ann, bob = await server.player(), await server.player()
    room = await ann.create("paodekuai", options={"seats": 2, "ready_seconds": 0.01})
    await ann.do("join", room=room, ready=True)
    await bob.do("join", room=room)

    assert await bob.next("detached") == {"t": "detached", "room": room, "code": "removed"}
    assert bob.seen("player_left")[0]["seat"] == 1
    assert (await bob.do("join", room=room, ready=True))["seat"] == 1


async def test_a_room_with_nobody_connected_expires(start):
    server = await start(idle_seconds=1)
    table, watcher = await server.table(), await server.player()
    await watcher.do("join", room=table.room, watch=True)

    for player in table:
        await player.close()

    assert (await watcher.wait_for("room_closed"))["reason"] == "expired"
    assert await watcher.refusal("join", room=table.room) == "no_such_room"
    assert (await server.player(token=table[0].token)).welcome["rooms"] == []
    assert server.node.registry.rooms == {}
