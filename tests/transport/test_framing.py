"""Frames that are large, broken, cut or joined."""

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from support.wire import HANDS


@pytest.mark.parametrize(
    "frame", [b"x" * 16_385, b"x" * 500_000, [b"x" * 9000] * 2], ids=["just", "far", "fragments"]
)
async def test_an_oversized_frame_closes_that_socket_alone(server, frame):
    table = await server.table(hands=HANDS)

    await table[3].socket.send(frame)

    assert await table[3].goodbye() == ("too_large", False)
    assert (await table[0].wait_for("presence"))["seat"] == 3
    assert (await table[0].do("move", **table[0].default_move()))["t"] == "events"


async def test_a_frame_of_exactly_16_kib_is_read(server):
    player = await server.player(text=True)

    await player.socket.send('{"t": "ping", "id": 9}'.ljust(16_384))

    assert (await player.reply_to(9))["t"] == "ok"


@pytest.mark.parametrize("before", [b"", b"\x89\x80abcd"], ids=["alone", "after a ping"])
async def test_what_is_not_a_websocket_frame_gets_a_bye(servers, before):
    player = await (await servers.start()).player()

    player.socket.transport.write(before + b"\x8f\x80abcd")

    assert await player.goodbye() == ("bad_frame", False)


@pytest.mark.parametrize("cut", [1, 2, 6, 9])
async def test_frames_are_read_however_the_network_cuts_and_joins_them(servers, cut):
    server = await servers.start()
    player, other = await server.player(), await server.player()

    def ping(id, **more):
        frame = Frame(Opcode.BINARY, msgpack.packb({"t": "ping", "id": id, **more}))
        return frame.serialize(mask=True)

    # The second half of the cut frame has the look of a whole one.
    decoy = ping(99)
    body = msgpack.packb({"t": "ping", "id": 15, "extra": decoy})
    disguised = bytes([0x82, 0x80 | len(body), 0, 0, 0, 0]) + body
    split = ping(14)
    reads = [ping(10) + ping(11, extra="x" * 300), ping(12), ping(13) + split[:cut], split[cut:]]
    for data in [*reads, disguised[: -len(decoy)], decoy, ping(16)]:
        player.socket.transport.write(data)
        await other.do("ping")

    assert [(await player.read())["id"] for _ in range(7)] == list(range(10, 17))
