"""Whoever passes a limit gets a named refusal, and nobody else does."""

import asyncio
import socket

import msgpack
import pytest
from websockets.exceptions import InvalidStatus

from cardhall_server.runtime.token_bucket import TokenBucket
from support.calls import Caller
from support.waiting import until


def by_way_of(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def test_a_socket_that_never_says_hello_is_closed(start):
    player = await (await start(hello_seconds=0.1)).socket(text=True)

    assert await player.goodbye() == ("hello_first", False)


async def test_a_flood_is_refused_and_if_it_goes_on_closed(start):
    server = await start(dev=False, messages_per_second=2)
    flooder, other = await server.player(), await server.player()

    while (reply := await flooder.ask("ping"))["t"] == "ok":
        pass
    assert (reply["code"], reply["retry_after_ms"] > 0) == ("rate_limited", True)
    for _ in range(60):
        flooder.socket.protocol.send_binary(msgpack.packb({"t": "ping"}))
    flooder.socket.send_data()

    assert await flooder.goodbye() == ("rate_limited", False)
    assert (await other.do("ping"))["t"] == "ok"


def test_a_token_bucket_refills_at_its_rate_however_often_it_is_refused():
    bucket = TokenBucket(per_second=10, burst=20)

    assert sum(bucket.take(5000) for _ in range(99)) == 20
    assert sum(bucket.take(5300) for _ in range(99)) == 3


async def test_frames_that_are_counted_in_advance_allow_no_larger_a_burst(servers):
    server = await servers.start(dev=False, messages_per_second=100)
    player = await server.player()
    stop_the_clock(server)

    replies = [(await player.ask("ping"))["t"] for _ in range(250)]

    assert replies.index("error") in (199, 200)  # the hello's token may have been earned again
    assert "ok" not in replies[200:]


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


async def test_a_replaced_socket_that_watches_counts_as_a_spectator(servers):
    server = await servers.start(dev=False, spectators=1)
    older, stranger = await server.player(), await server.player()
    room = await older.create()
    await older.do("join", room=room)
    await older.do("join", game="paodekuai")  # keeps it open
    await (await server.player(token=older.token)).do("join", room=room)

    await older.do("join", room=room, watch=True)

    assert await stranger.refusal("join", room=room, watch=True) == "room_full"


@pytest.mark.parametrize("kind", ["ping", "pong", "empty fragment"])
async def test_a_flood_of_frames_that_are_no_messages_is_closed_too(servers, kind):
    player = await (await servers.start(dev=False, messages_per_second=2)).player()
    header = {"ping": b"\x89", "pong": b"\x8a", "empty fragment": b"\x00"}[kind]

    player.socket.transport.write(b"\x02\x80mask" + (header + b"\x80mask") * 5000)

    assert await player.goodbye() == ("rate_limited", False)


async def test_frame_size_and_nesting_are_settings(start):
    player = await (await start(frame_kib=1, nesting=4)).player()

    assert (await player.ask("ping", extra=[[[]]]))["t"] == "ok"
    assert "may go 4 deep" in (await player.ask("ping", extra=[[[{}]]]))["message"]
    await player.send("ping", extra="x" * 1024)
    assert await player.goodbye() == ("too_large", False)


async def test_a_link_that_goes_silent_is_noticed_by_the_server(start):
    server = await start(ping_seconds=1)
    table = await server.table("paodekuai", seats=2)

    table[1].socket.transport.pause_reading()

    assert (await table[0].wait_for("presence"))["connected"] is False
    table[1].socket.transport.abort()


async def test_sockets_are_counted_by_the_address_that_a_trusted_proxy_gives(start):
    server = await start(dev=False, sockets_per_address=1, trusted_proxies=["127.0.0.0/8"])
    first = await server.player(**by_way_of("2001:db8::1"))
    await server.player(**by_way_of("2001:db8:0:1::1"))

    neighbour = await server.socket(**by_way_of("192.0.2.1, 2001:db8::2"))
    await neighbour.send("hello", name="Eve")

    assert await neighbour.goodbye() == ("too_many_sockets", True)
    await first.close()
    await until(lambda: len(server.node._sessions) == 1)
    await server.player(**by_way_of("2001:db8::2"))


async def test_an_untrusted_peer_cannot_choose_its_address(servers):
    server = await servers.start(dev=False, sockets_per_address=1)
    await server.player(**by_way_of("192.0.2.1"))

    silent = await server.socket(text=True, **by_way_of("192.0.2.2"))

    assert await silent.goodbye() == ("too_many_sockets", True)


async def test_new_guests_and_rooms_are_limited_by_address_but_a_token_still_works(servers):
    server = await servers.start(dev=False, guests_per_minute=1, rooms_per_minute=1)
    ann, other = await server.player(), await server.socket()
    await ann.create(private=True)

    assert (await other.ask("hello", name="Bob"))["reason"] == "too_many_guests"
    await other.hello(token=ann.token)
    assert (await other.ask("create", game="bluff"))["reason"] == "too_many_new_rooms"
    assert (await other.ask("join", game="bluff"))["reason"] == "too_many_new_rooms"


async def test_after_too_many_wrong_codes_only_ones_own_rooms_open(servers):
    server = await servers.start(dev=False, wrong_codes_per_minute=2)
    table, guesser = await server.table(), await server.player()

    assert await guesser.refusal("join", room="BCDFGH") == "no_such_room"
    assert await guesser.refusal("ready", room="BCDFGJ") == "no_such_room"

    for room in ("BCDFGK", table.room):
        assert (await guesser.ask("join", room=room, watch=True))[
            "reason"
        ] == "too_many_wrong_codes"
    assert (await (await server.player(token=table[0].token)).resume(table[0]))["t"] == "ok"


async def test_a_full_node_says_so_even_to_an_unlimited_address(servers):
    limits = {"sockets_per_node": 1, "rooms_per_node": 1, "unlimited_from": ["127.0.0.1"]}
    server = await servers.start(dev=False, **limits)
    player = await server.player()
    await player.create()

    assert (await player.ask("create", game="bluff"))["reason"] == "server_full"
    assert await (await server.socket(text=True)).goodbye() == ("server_full", True)


async def test_an_unlimited_address_passes_every_rate_and_quota(servers):
    ones = ("messages_per_second", "sockets_per_address", "guests_per_minute", "rooms_per_player")
    limits = dict.fromkeys((*ones, "rooms_per_minute"), 1)
    server = await servers.start(dev=False, unlimited_from=["192.0.2.0/24, 127.0.0.0/8"], **limits)

    table = await server.table("paodekuai")
    await table[0].create()
    await table.play_defaults()

    assert table[0].seen("round_over")[0]["reason"] == "won"


@pytest.mark.parametrize("origin", ["https://cards.example", "http://localhost:5173", None])
async def test_listed_and_local_pages_may_connect(start, origin):
    server = await start(origins=["HTTPS://Cards.example:443/"])

    assert (await server.player(origin=origin)).token


@pytest.mark.parametrize("origin", ["https://other.example", "http://cards.example", "null", "//["])
async def test_other_pages_may_not(start, origin):
    server = await start(origins=["https://cards.example"])

    with pytest.raises(InvalidStatus) as refused:
        await server.socket(origin=origin)

    assert refused.value.response.status_code == 403
    assert b"--origins" in refused.value.response.body


async def test_sockets_that_are_being_turned_away_take_nobodys_place(servers):
    limits = {"sockets_per_address": 1, "sockets_per_node": 2, "trusted_proxies": ["127.0.0.1"]}
    server = await servers.start(dev=False, **limits)
    for _ in range(5):
        await server.socket(**by_way_of("192.0.2.1"))

    assert (await server.player(**by_way_of("192.0.2.2"))).token


async def test_joins_sent_without_waiting_do_not_pass_the_quota(start):
    server = await start(dev=False, rooms_per_player=2)
    rooms = [await (await server.player()).create() for _ in range(4)]
    player = await server.player()

    for room in rooms:
        await player.send("join", room=room)

    assert sorted([(await player.read())["t"] for _ in rooms]) == ["error"] * 2 + ["snapshot"] * 2


async def test_a_resume_costs_more_of_the_allowance_than_other_messages(servers):
    server = await servers.start(dev=False, messages_per_second=1)
    room, player = await (await server.player()).create(), await server.player()
    await player.do("join", room=room, since=0)

    assert await player.refusal("ping") == "rate_limited"


def stop_the_clock(server):
    stopped_ms = server.node.context.now_ms()
    object.__setattr__(server.node.context, "now_ms", lambda: stopped_ms)


async def test_an_address_cannot_open_socket_after_socket_without_end(servers):
    server = await servers.start(dev=False, sockets_per_address=40)
    stop_the_clock(server)
    for _ in range(80):
        await (await server.player()).close()

    assert await (await server.socket(text=True)).goodbye() == ("too_many_sockets", True)


async def test_resumes_that_come_at_once_are_counted_before_any_is_served(servers):
    server = await servers.start(dev=False)
    room, player = await (await server.player()).create(), await server.player()
    stop_the_clock(server)

    for _ in range(95):
        player.socket.protocol.send_binary(msgpack.packb({"t": "join", "room": room, "since": 0}))
    player.socket.send_data()

    assert [(await player.read())["t"] for _ in range(95)].count("ok") == 23


async def test_long_resumes_from_many_sockets_give_way_to_snapshots_but_short_ones_do_not(servers):
    server = await servers.start(dev=False, messages_per_second=1000, chats_per_minute=2000)
    table = await server.table()
    while table[0].seq < 250:
        await table[0].do("chat", room=table.room, text="hi")
    crowd = [await server.player() for _ in range(13)]
    stop_the_clock(server)

    replies = [await each.do("join", room=table.room, since=0) for each in crowd[1:]]

    assert [reply["t"] for reply in replies] == ["ok"] * 10 + ["snapshot"] * 2
    assert (await crowd[0].do("join", room=table.room, since=240))["t"] == "ok"


async def test_wrong_codes_that_come_at_once_are_counted_too(servers, redis):
    server = await servers.start(dev=False, redis=redis.url)
    crowd = [await server.player() for _ in range(80)]
    stop_the_clock(server)

    codes = await asyncio.gather(*(player.refusal("join", room="BCDFGH") for player in crowd))

    assert 30 <= codes.count("no_such_room") <= 33
    assert set(codes) == {"no_such_room", "rate_limited"}


async def test_a_wrong_code_with_many_look_alikes_counts_for_more(servers):
    guesser = await (await servers.start(dev=False, wrong_codes_per_minute=16)).player()

    assert await guesser.refusal("join", room="BGSZ25") == "no_such_room"
    assert await guesser.refusal("join", room="CDFHJK") == "rate_limited"


async def test_right_codes_that_come_at_once_are_all_taken(servers, redis):
    edge = await servers.relayed(dev=False, redis=redis.url, wrong_codes_per_minute=2)
    crowd = [await edge.player() for _ in range(20)]
    room = await crowd[0].create()

    replies = await asyncio.gather(*(each.do("join", room=room, watch=True) for each in crowd))

    assert {reply["t"] for reply in replies} == {"snapshot"}


async def test_a_seat_chats_at_its_rate_from_whichever_socket(servers):
    server = await servers.start(dev=False, chats_per_minute=12)
    table = await server.table()
    stop_the_clock(server)
    for key in ("a", "b"):
        await table[0].do("chat", room=table.room, text="hi", key=key)
    newer = await server.player(token=table[0].token)
    await newer.do("join", room=table.room)

    refusal = await newer.ask("chat", room=table.room, text="hi", key="c")

    assert (refusal["reason"], refusal["retry_after_ms"]) == ("too_many_chats", 5000)
    assert (await newer.do("chat", room=table.room, text="hi", key="b"))["t"] == "ok"
    assert (await newer.do("move", **newer.default_move()))["t"] == "events"
    assert (await table[1].do("chat", room=table.room, text="hi"))["t"] == "events"


async def test_leaving_a_room_that_one_made_and_never_joined_frees_the_quota(start):
    server = await start(dev=False, rooms_per_player=1)
    maker, friend = await server.player(), await server.player()
    room = await maker.create()
    await friend.do("leave", room=room)
    assert await maker.refusal("create", game="bluff") == "forbidden"

    await maker.do("leave", room=room)

    assert await maker.create() != room
    assert (await friend.do("join", room=room))["seat"] == 0


async def test_a_page_of_a_chatty_round_ends_early_and_the_next_goes_on(servers):
    server = await servers.start()
    table = await server.table()
    ids = [await table[0].send("chat", room=table.room, text="🃏" * 500) for _ in range(400)]
    await table[0].reply_to(ids[-1])

    async with Caller(server) as caller:
        first = await caller.read(f"/api/rooms/{table.room}/rounds/1")
        second = await caller.read(f"/api/rooms/{table.room}/rounds/1", after=first["next"])

    seqs = [step["seq"] for page in (first, second) for step in page["steps"]]
    assert seqs == list(range(seqs[0], table[0].seq + 1))
    assert (len(first["steps"]), first["complete"], second["next"]) == (300, True, None)
