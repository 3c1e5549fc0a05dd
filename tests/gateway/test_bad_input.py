"""Bad input gets a clear answer, changes nothing, and harms nobody else."""

import msgpack

from support.wire import HANDS


async def test_frames_that_are_no_command_get_an_error_and_change_nothing(server):
    table = await server.table(hands=HANDS)
    before = await table[0].do("join", room=table.room)
    move = {"t": "move", **table[0].default_move()}
    messages = [
        *(7, None, [], {}, {"t": 1}, {"t": "fly"}, {1: 2}, {"t": "ping", "id": "x"}),
        {"t": "ping", "id": 2**64 - 1},
        {"t": "ready", "room": table.room, "entropy": "abc"},
        {"t": "chat", "room": table.room, "text": "x" * 501},
        {"t": "chat", "room": table.room, "text": " "},
        move | {"prompt": None},
        move | {"move": "QS"},
        move | {"move": {}},
        move | {"move": {"t": ["play"]}},
        move | {"move": {"t": "play", "cards": "QS", "claim": "Q"}},
        move | {"move": {"t": "play", "cards": [b"QS"], "claim": "Q"}},
        move | {"move": {"t": "play", "cards": ["QS"], "claim": {}}},
        move | {"move": {"t": "play", "cards": ["3C"], "claim": "Q"}},
    ]
    broken = [b"", b"\xc1", b"\x82\xa1t", b"\x91" * 16_000, b"\xdd\xff\xff\xff\xff", b"\xa1\xff"]

    for frame in [*broken, *map(msgpack.packb, messages), "", "{", "[" * 16_000, "1e999"]:
        await table[0].socket.send(frame)
        reply = await table[0].read()
        assert reply["code"] in ("bad_message", "illegal_move"), frame
        assert reply["message"]

    assert await table[0].do("join", room=table.room, id=before["id"] + 1) == before | {
        "id": before["id"] + 1
    }


async def test_an_error_carries_the_id_and_names_the_field(server):
    player = await server.player()

    assert "`room`" in (await player.ask("leave"))["message"]
    assert "$.since" in (await player.ask("join", room="BCDFGH", since="soon"))["message"]
    assert "hello, ping, create" in (await player.ask("fly"))["message"]


async def test_a_move_out_of_turn_is_stale_and_makes_no_step(server):
    table = await server.table(hands=HANDS)
    move = {**table[0].default_move(), "move": {"t": "play", "cards": ["3C"], "claim": "3"}}

    assert await table[1].refusal("move", **move) == "stale_prompt"
    assert (await table[0].do("move", **table[0].default_move()))["seq"] == table[1].seq + 1
