"""Bad input gets a clear answer, changes nothing, and harms nobody else."""

import socket

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from cardhall_server.sockets.rate import Allowance
from support.wire import HANDS


async def goodbye(player):
    bye = await player.next("bye")
    with pytest.raises(ConnectionClosed):
        await player.read()
    return bye["code"], bye["retry"]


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


@pytest.mark.parametrize(
    "frame", [b"x" * 16_385, b"x" * 500_000, [b"x" * 9000] * 2], ids=["just", "far", "fragments"]
)
async def test_an_oversized_frame_closes_that_socket_alone(server, frame):
    table = await server.table(hands=HANDS)

    await table[3].socket.send(frame)

    assert await goodbye(table[3]) == ("too_large", False)
    assert (await table[0].wait_for("presence"))["seat"] == 3
    assert (await table[0].do("move", **table[0].default_move()))["t"] == "events"


async def test_a_frame_of_exactly_16_kib_is_read(server):
    player = await server.player(text=True)

    await player.socket.send('{"t": "ping", "id": 9}'.ljust(16_384))

    assert (await player.reply_to(9))["t"] == "ok"


async def test_what_is_not_a_websocket_frame_gets_a_bye(servers):
    player = await (await servers.start()).player()

    player.socket.transport.write(b"\x8f\x80abcd")

    assert await goodbye(player) == ("bad_frame", False)


async def test_a_socket_that_never_says_hello_is_closed(start):
    player = await (await start(hello_seconds=0.05)).socket(text=True)

    assert await goodbye(player) == ("hello_first", False)


async def test_a_flood_is_refused_and_if_it_goes_on_closed(start):
    server = await start(dev=False, messages_per_second=2)
    flooder, other = await server.player(), await server.player()

    while (reply := await flooder.ask("ping"))["t"] == "ok":
        pass
    assert (reply["code"], reply["retry_after_ms"] > 0) == ("rate_limited", True)
    for _ in range(60):
        flooder.socket.protocol.send_binary(msgpack.packb({"t": "ping"}))
    flooder.socket.send_data()

    assert await goodbye(flooder) == ("rate_limited", False)
    assert (await other.do("ping"))["t"] == "ok"


def test_an_allowance_refills_at_its_rate_however_often_it_is_refused():
    allowance = Allowance(per_second=10, burst=20)

    assert sum(allowance.take(5000) for _ in range(99)) == 20
    assert sum(allowance.take(5300) for _ in range(99)) == 3


async def test_a_reader_that_is_too_slow_is_closed_and_the_table_goes_on(start):
    server = await start(send_queue_kib=64, chat_length=16_000)
    table = await server.table("paodekuai", seats=2)
    slow = table[1].socket.transport
    slow.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    slow.pause_reading()

    for _ in range(5000):
        await table[0].do("chat", room=table.room, text="x" * 16_000)
        if table[0].seen("presence"):
            break

    assert table[0].seen("presence")[0]["connected"] is False
    slow.abort()


async def test_quotas_hold_without_dev(start):
    server = await start(dev=False, rooms_per_player=2, spectators=1)
    ann, bob, cy = [await server.player() for _ in range(3)]
    room = await ann.create(key="first", private=True)
    await ann.do("join", game="bluff")
    await bob.do("join", room=room, watch=True)

    assert await ann.refusal("create", game="bluff") == "forbidden"
    assert await ann.refusal("join", game="paodekuai") == "forbidden"
    assert await ann.create(key="first", private=True) == room
    assert (await ann.do("join", room=room))["seat"] == 0
    assert await cy.refusal("join", room=room, watch=True) == "room_full"
    assert await cy.refusal("create", game="bluff", deal={"hands": []}) == "forbidden"
