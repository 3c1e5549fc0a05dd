"""Seekers' tickets, in every store."""

import pytest

from cardhall_server.runtime.clock import Clock
from cardhall_server.store.base import LONGEST_TICKET_MS, Swap
from cardhall_server.store.memory import memory_store
from cardhall_server.store.redis import redis_store
from support.topologies import documented_user
from support.waiting import until_async

START = 0, ""


@pytest.fixture(params=["memory", "file", "redis", "redis_cluster"])
async def tickets(request, tmp_path):
    if not request.param.startswith("redis"):
        path = tmp_path / "rooms.db" if request.param == "file" else None
        store = memory_store(1, 1, Clock().now_ms, path)
        await store.open()
    else:
        redis = request.getfixturevalue(request.param)
        for server in getattr(redis, "masters", [redis]):
            server.command("ACL", "SETUSER", *documented_user("cardhall"))
        store = redis_store(redis.url.replace("//", "//cardhall:PASSWORD@"), 1, 1)
    yield store.tickets
    await store.close()


def waiting(player, since_ms, queue="bluff"):
    return [Swap(player, b"", player.encode(), queue, since_ms)]


def taken(player, table):
    return Swap(player, player.encode(), table, "", 0)


async def test_a_queue_is_paged_by_time_and_then_player(tickets):
    odd = "{é}\0:"
    await tickets.swap([waiting("b", 9), waiting(odd, 10), waiting("a", 9), waiting("c", 11)])
    await tickets.swap([waiting("d", 1, "bluff/2"), waiting("e", 1, "")])

    assert await tickets.page("bluff", START, 3) == [b"a", b"b", odd.encode()]
    assert await tickets.page("bluff", (10, odd), 3) == [b"c"]
    assert await tickets.renew(["e", "nobody", odd]) == [b"e", b"", odd.encode()]


async def test_tickets_are_taken_all_or_none_and_once(tickets):
    await tickets.swap([waiting(player, 1) for player in "abc"])
    tables = [[taken("a", b"\xff1"), taken("b", b"\xff1")], [taken("c", b"2"), taken("b", b"2")]]

    assert await tickets.swap(tables) == [True, False]
    assert await tickets.swap(tables) == [True, False]
    assert await tickets.renew("abc") == [b"\xff1", b"\xff1", b"c"]
    assert await tickets.page("bluff", START, 9) == [b"c"]


async def test_a_ticket_that_nobody_renews_is_forgotten(tickets):
    await tickets.swap([[Swap("c", b"", b"c", "", 0, LONGEST_TICKET_MS)]])
    await tickets.swap([[Swap("a", b"", b"a", "bluff", 1, keep_ms=200)]])
    await tickets.swap([waiting("b", 2)])

    async def only_b_is_left():
        return await tickets.page("bluff", START, 9) == [b"b"]

    await until_async(only_b_is_left)
    assert await tickets.renew("abc") == [b"", b"b", b"c"]


async def test_a_queue_has_one_turn_at_a_time(tickets):
    assert await tickets.take_turn("bluff", 600_000, False)
    assert await tickets.take_turn("hearts", 600_000, False)
    assert not await tickets.take_turn("bluff", 600_000, False)

    assert await tickets.take_turn("bluff", 1, True)
    await until_async(lambda: tickets.take_turn("bluff", 1, False))
