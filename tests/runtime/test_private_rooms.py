"""One rule says who may read a room's past, on every route."""

import pytest

from support.calls import Caller
from support.wire import NO_CLOCKS


@pytest.fixture
async def host(server):
    """A player at a private table with a bot, whose only round ends with the next move."""
    host, deal = await server.player(), {"hands": [["3S"], ["4S"]], "first": 0}
    options = NO_CLOCKS | {"seats": 2, "rounds": 1}
    room = await host.create("paodekuai", private=True, options=options, deal=deal)
    await host.do("join", room=room, ready=True)
    await host.do("chat", room=room, text="between us")
    await host.do("add_bot", room=room)
    return host


async def test_a_stranger_with_the_code_may_watch_but_not_read_back(server, host):
    stranger = await server.player()

    assert (await stranger.do("join", room=host.room, since=0))["t"] == "snapshot"

    assert "between us" not in str(stranger.messages)


async def test_a_closed_one_is_only_for_those_who_took_part(server, host):
    await host.do("move", **host.default_move())
    stranger, back = await server.player(), await server.player(token=host.token)

    for fields in ({"since": 0}, {"since": 0, "watch": True}, {"since": 10**6}):
        assert await stranger.refusal("join", room=host.room, **fields) == "forbidden"
    async with Caller(server, stranger.token) as caller:
        assert (await caller.get(f"/api/rooms/{host.room}/rounds")).status_code == 403
        assert (await caller.get(f"/ShowUsernames?room={host.room}")).status_code == 403
    await back.do("join", room=host.room, since=0)
    assert "between us" in str(back.messages)
