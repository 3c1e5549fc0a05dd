"""On either transport, a socket that breaks a rule costs little, and is told why it is closed."""

import asyncio
import logging
import signal
from contextlib import ExitStack

import pytest
from websockets.frames import Opcode
from websockets.server import ServerProtocol

from support.processes import listening
from support.raw import Raw, fragments, frame
from support.waiting import until
from support.wire import Player

pytestmark = pytest.mark.parametrize("transport", ["tuned", "plain"])

LONG = b'{"t": "ping", "id": 9}'.ljust(16_000)


@pytest.fixture
async def connect(servers, caplog):
    with ExitStack() as stack:

        async def connect(server):
            return await stack.enter_context(await Raw.open(server)).upgrade()

        yield connect
    assert [log for log in caplog.get_records("call") if log.levelno >= logging.ERROR] == []


@pytest.fixture
def parsed(monkeypatch):
    """The frames that servers have parsed."""
    frames, parse = [], ServerProtocol.recv_frame

    def note(self, frame):
        frames.append(frame)
        parse(self, frame)

    monkeypatch.setattr(ServerProtocol, "recv_frame", note)
    return frames


async def bye_of(raw):
    *_, bye = await raw.messages_to_the_end()
    assert bye["t"] == "bye"
    return bye["code"], raw.close_code


@pytest.mark.parametrize("dev", [False, True])
async def test_long_messages_in_one_byte_fragments_get_a_bye_before_one_is_parsed(
    servers, connect, parsed, transport, dev
):
    raw = await connect(await servers.start(transport, dev=dev))

    await raw.write(fragments(LONG, 1) * 60)

    assert await bye_of(raw) == ("too_large", 1009)
    assert len(parsed) < 1200


@pytest.mark.parametrize(
    "unit",
    [
        frame(Opcode.PING),
        frame(Opcode.PONG),
        frame(Opcode.TEXT, b"1"),
        fragments(LONG[:500], 1),
        frame(Opcode.TEXT, fin=False) + frame(Opcode.CONT, fin=False) * 99 + frame(Opcode.CONT),
    ],
    ids=["pings", "pongs", "tiny messages", "fragments", "empty fragments"],
)
async def test_a_flood_gets_a_bye_before_most_of_it_is_parsed(
    servers, connect, parsed, transport, unit
):
    raw = await connect(await servers.start(transport, dev=False, messages_per_second=10))

    await raw.write(unit * (500_000 // len(unit)))

    assert await bye_of(raw) == ("rate_limited", 1008)
    assert len(parsed) < 2000


async def test_a_frame_that_trickles_in_counts_against_the_rate(servers, connect, transport):
    server = await servers.start(transport, dev=False, messages_per_second=2)
    raw = await connect(server)

    for byte in frame(Opcode.TEXT, LONG)[:500]:
        await raw.write(bytes([byte]))
        await asyncio.sleep(0.001)

    assert await bye_of(raw) == ("rate_limited", 1008)


async def test_a_message_may_come_in_small_fragments_that_cut_its_characters(servers, transport):
    player = await (await servers.start(transport, dev=False)).socket(text=True)
    hello = '{"t": "hello", "id": 1, "name": "李 🂡"}'.encode()

    player.socket.transport.write(fragments(hello, 1))
    assert (await player.reply_to(1))["name"] == "李 🂡"
    player.socket.transport.write(fragments(LONG.ljust(16_384), 32))
    assert (await player.reply_to(9))["t"] == "ok"


@pytest.mark.parametrize(
    ("data", "bye"),
    [
        (frame(Opcode.TEXT, b'{"t": "hello", "name": "\xe9"}'), ("bad_frame", 1007)),
        (frame(Opcode.TEXT, b'{"t": "ping", "x": "\xed\xa0\xbd"}'), ("bad_frame", 1007)),
        (frame(Opcode.TEXT, LONG + b"\xff"), ("bad_frame", 1007)),
        (fragments(b'{"t": "ping", "\xc3": 1}', 3), ("bad_frame", 1007)),
        (frame(Opcode.CLOSE, b"\x03\xe8\xff"), ("bad_frame", 1007)),
        (frame(15), ("bad_frame", 1002)),
        (frame(Opcode.PING) + frame(Opcode.CONT), ("bad_frame", 1002)),
        (b"\x81\xff" + (2**40).to_bytes(8) + bytes(3_000_000), ("too_large", 1009)),
    ],
    ids=["latin-1", "surrogate", "long", "fragments", "reason", "opcode", "stray", "huge"],
)
async def test_a_broken_frame_gets_a_bye_and_its_close_code(servers, connect, transport, data, bye):
    raw = await connect(await servers.start(transport))

    await raw.write(data)

    assert await bye_of(raw) == bye


async def test_a_socket_that_answers_no_ping_gets_a_bye(servers, connect, transport):
    raw = await connect(await servers.start(transport, ping_seconds=0.1))

    assert await bye_of(raw) == ("silent", 1011)


async def test_a_slow_reader_that_catches_up_finds_its_bye(servers, connect, transport):
    server = await servers.start(transport, send_queue_kib=64)
    raw = await connect(server)
    (session,) = await until(lambda: server.node._sessions)

    while not session.closed:
        session.send(b'"%s"' % (b"x" * 16_000), True)
        await asyncio.sleep(0)

    assert await bye_of(raw) == ("too_slow", 1008)


async def test_at_sigterm_a_slow_reader_whose_ping_crosses_the_close_loses_nothing(
    processes, connect, transport
):
    server = processes.server("--transport", transport, "--dev", "--log-level", "warning")
    talker, raw = await Player.open(server.url), await connect(server)
    await talker.hello("Ada")
    room = await talker.create()
    await talker.do("join", room=room)
    await raw.say(t="hello", name="Bob")
    await raw.say(t="join", room=room)
    await talker.next("events")
    for _ in range(100):
        await talker.do("chat", room=room, text="x" * 500)

    server.signal(signal.SIGTERM)
    await talker.goodbye()
    await until(lambda: not listening(server.port))
    await raw.write(frame(Opcode.PING))

    *steps, bye = await raw.messages_to_the_end()
    chats = [each for step in steps for each in step.get("events", ()) if each["t"] == "chat"]
    assert (len(chats), bye["code"], raw.close_code) == (100, "restart", 1012)
    raw.close()
    assert await asyncio.to_thread(server.process.wait) == 0
    assert len(server.output.splitlines()) == 1
