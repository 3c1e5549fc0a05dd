"""What one HTTP connection, or one address, can make a node parse, hold and wait for."""

import asyncio
import json
from contextlib import ExitStack, suppress

import h11
import pytest

from cardhall_server.http import limits
from cardhall_server.process import http_protocol
from support.calls import ADMIN_TOKEN, Caller
from support.raw import Raw
from support.waiting import until, until_async

CHUNKED = b"POST /AddPlayer HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"


def get(path, *headers):
    return "\r\n".join([f"GET {path} HTTP/1.1", "Host: x", *headers, "", ""]).encode()


def chunks(body):
    return b"".join(b"1\r\n%c\r\n" % byte for byte in body)


@pytest.fixture
async def connect(servers):
    with ExitStack() as stack:

        async def connect(server, data=b""):
            raw = stack.enter_context(await Raw.open(server))
            await raw.write(data)
            return raw

        yield connect


async def last_reply(raw):
    head, _, body = (await raw.read_all()).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body).get("reason")


def open_to(server):
    return sum(address.callers for address in server.node.addresses._present.values())


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (get("/healthz", "Cookie: " + "x" * 40_000), (431, "headers_too_large")),
        (get("/healthz", *["a:"] * 1000), (431, "headers_too_large")),
        (b"GET /" + b"x" * 3_000_000, (431, "headers_too_large")),
        (CHUNKED + b"0\r\n" + b"a:\r\n" * 5000 + b"\r\n", (431, "headers_too_large")),
        (CHUNKED + chunks(b" " * 16_000), (413, "too_large")),
        (CHUNKED + b"no size\r\n", (400, None)),
    ],
    ids=["long header", "many headers", "endless", "trailers", "tiny chunks", "broken chunk"],
)
async def test_a_request_that_is_costly_to_parse_is_refused(servers, connect, data, refusal):
    assert await last_reply(await connect(await servers.start(), data)) == refusal


async def test_a_body_is_parsed_no_further_than_its_limit_though_no_route_reads_it(
    servers, connect, monkeypatch
):
    events, parse = [], h11.Connection.next_event
    monkeypatch.setattr(h11.Connection, "next_event", lambda self: events.append(0) or parse(self))
    raw = await connect(await servers.start(), CHUNKED.replace(b"/AddPlayer", b"/nowhere"))
    assert b" 404 " in await raw.read()

    await raw.write(chunks(b" " * 100_000))

    await raw.read_all()
    assert len(events) < 2000


async def test_large_headers_small_chunks_and_pipelining_still_work(servers, connect):
    joins = CHUNKED + chunks(b'{"name": "Ada"}'.ljust(300)) + b"0\r\n\r\n"
    last = get("/healthz", "Cookie: " + "x" * 30_000, "Connection: close")

    raw = await connect(await servers.start(), joins * 5 + get("/healthz") * 1100 + last)

    assert (await raw.read_all()).count(b"HTTP/1.1 200 OK") == 1106


async def test_a_large_body_gets_the_route_s_own_refusal(servers):
    async with Caller(await servers.start()) as ann:
        status, _, message = await ann.refusal("/AddPlayer", name="x" * 10_000_000)

    assert (status, "16 KiB" in message) == (413, True)


async def test_requests_that_are_sent_far_ahead_are_not_held(servers, connect, redis):
    # uvicorn reads on while a route waits, as this one does for Redis.
    raw = await connect(await servers.start(redis=redis.url))
    writing = asyncio.create_task(raw.write(get("/api/rooms") * 200_000))

    replies = (await raw.read_all()).count(b"HTTP/1.1 ")

    await writing
    assert 0 < replies < 1000


async def test_an_unfinished_request_times_out_and_a_socket_does_not(servers, connect, monkeypatch):
    server = await servers.start()
    monkeypatch.setattr(http_protocol, "EXCHANGE_SECONDS", 1)
    player = await server.player()
    silent, slow = await connect(server), await connect(server, get("/healthz")[:-2])

    assert await last_reply(slow) == (408, "too_slow")
    assert await silent.read_all() == b""
    assert (await player.do("ping"))["t"] == "ok"


async def test_a_reply_that_nobody_reads_times_out(servers, connect, monkeypatch):
    monkeypatch.setattr(http_protocol, "EXCHANGE_SECONDS", 1)
    server = await servers.start()
    raw = await connect(server, get("/openapi.json") * 50)
    await raw.read(1)

    await until(lambda: open_to(server) == 0)

    with suppress(ConnectionResetError):
        assert (await raw.read_all()).count(b"HTTP/1.1 ") < 10


@pytest.fixture
def deadlines(monkeypatch):
    """The connections whose deadline has been set anew, once for each time."""
    moved, usual = [], http_protocol.HttpProtocol._move_deadline

    def move(protocol, seconds):
        moved.append(protocol)
        usual(protocol, seconds)

    monkeypatch.setattr(http_protocol.HttpProtocol, "_move_deadline", move)
    return moved


async def test_a_request_on_an_idle_connection_has_its_whole_time(servers, connect, deadlines):
    server = await servers.start()
    server.store.hold()

    await connect(server, b"POST /AddPlayer?name=Ada HTTP/1.1\r\nHost: cardhall\r\n\r\n")

    await until(lambda: server.store.batches)
    assert len(deadlines) == 1
    server.store.release()


async def test_a_reply_may_be_read_slowly_if_steadily(servers, connect, deadlines):
    server = await servers.start()
    table = await server.table()
    for _ in range(200):
        await table[0].do("chat", room=table.room, text="🃏" * 500)
    deadlines.clear()
    raw = await connect(server, get(f"/api/rooms/{table.room}/rounds/1"))
    transport = (await until(lambda: deadlines))[0].transport
    unsent = await until(transport.get_write_buffer_size)
    while transport.get_write_buffer_size() > unsent - http_protocol.LEAST_READ_BYTES:
        await raw.read(4096)
        await asyncio.sleep(0)

    deadlines[0]._time_out()
    assert not transport.is_closing()
    deadlines[0]._time_out()
    assert transport.is_closing()


async def test_unread_replies_are_bounded_for_each_address(servers, connect, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNREAD_BYTES", 100_000)
    server = await servers.start(dev=False, trusted_proxies=["127.0.0.1"], admin_token=ADMIN_TOKEN)
    eve = {"X-Forwarded-For": "192.0.2.1"}
    asking = get("/openapi.json", "X-Forwarded-For: 192.0.2.1") * 10
    unread = [await connect(server, asking) for _ in range(8)]

    async with Caller(server) as caller:

        async def gets(status, path="/api/games", **headers):
            reply = await caller.get(path, headers=eve | headers)
            return reply.json() if reply.status_code == status else None

        assert (await until_async(lambda: gets(429)))["reason"] == "too_many_unread_replies"
        assert await gets(200, "/readyz")
        assert await gets(200, Authorization=f"Bearer {ADMIN_TOKEN}")
        assert await caller.read("/api/games")
        for raw in unread:
            raw.close()
        await until_async(lambda: gets(200))


@pytest.mark.parametrize("path", ["/openapi.json", "/metrics", "/page/main.js", "/nowhere"])
async def test_a_flood_of_requests_for_anything_is_cut_off(servers, connect, monkeypatch, path):
    monkeypatch.setattr(limits, "FILES_PER_SECOND", 0)
    monkeypatch.setattr(limits, "FILES_AT_ONCE", 3)
    raw = await connect(await servers.start(dev=False, requests_per_second=1), get(path) * 100)

    replies = (await raw.read_all()).split(b"HTTP/1.1 ")[1:]

    assert 5 < len(replies) < 100
    assert b"too_many_requests" in replies[-1]


@pytest.mark.parametrize("proxies", [[], ["127.0.0.1"]])
async def test_an_address_that_is_no_proxy_has_only_so_many_connections(
    servers, connect, monkeypatch, proxies
):
    monkeypatch.setattr(http_protocol, "SPARE_CONNECTIONS", 2)
    server = await servers.start(dev=False, sockets_per_address=1, trusted_proxies=proxies)
    await server.player()
    for _ in range(2):
        await connect(server)

    last = await connect(server, get("/healthz", "Connection: close") if proxies else b"")

    assert await last_reply(last) == ((200, None) if proxies else (429, "too_many_connections"))
