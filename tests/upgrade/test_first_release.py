"""What a node of the first release can't know of matches, and must not be troubled by."""

import pytest

from support.backend import SECRET, Backend
from support.waiting import until
from upgrade.nodes import Node
from upgrade.releases import install


@pytest.fixture
def start_old(processes, redis):
    return lambda *flags: Node(processes, install("bbb04d4"), "--redis", redis.url, *flags)


async def test_what_an_old_owner_does_not_know_is_refused_before_it_is_relayed(
    start_old, servers, redis, live
):
    old, new = start_old(), await servers.start(redis=redis.url)
    room = (await (await live.player(old.server)).do("join", game="bluff"))["room"]
    await until(lambda: new.node.membership.router.bus.versions)
    player = await new.player()

    assert await player.refusal("join", room=room, seat=3) == "forbidden"
    assert (await player.do("join", game="bluff", options={"seats": "4"}))["room"] == room
    assert await player.refusal("sit_out", room=room) == "forbidden"
    assert await player.refusal("kick", room=room, seat=0) == "forbidden"
    assert (await player.do("chat", room=room, text="still here"))["t"] == "events"
    assert old.errors() == []


async def test_an_old_node_takes_over_a_room_in_which_someone_was_kicked(
    start_old, servers, redis, live
):
    new = await servers.start(redis=redis.url)
    maker, guest = await new.player(), await new.player()
    room = await maker.create(private=True)
    await guest.do("join", room=room)
    await maker.do("kick", room=room, seat=0)
    await new.aclose()

    old = start_old()

    assert (await (await live.player(old.server, maker.token)).do("join", room=room))["seat"] == 0
    resumed = await (await live.player(old.server, maker.token)).do("join", room=room, since=1)
    assert (resumed["t"], old.errors()) == ("ok", [])


async def test_an_old_node_posts_a_match_that_a_new_one_stored(start_old, servers, redis):
    with Backend() as backend:
        hook = {"webhook_url": backend.url, "webhook_secret": SECRET, "webhook_events": "match"}
        backend.failures_left = 10**6
        new = await servers.start(redis=redis.url, webhook_seconds=1, **hook)
        table = await new.table("paodekuai", seats=2, hand_size=1, rounds=1)
        await table.play_defaults()
        await until(lambda: backend.attempts)
        await new.aclose()

        old = start_old("--webhook-url", backend.url, "--webhook-secret", SECRET)
        backend.failures_left = 0

        post = (await until(lambda: backend.results))[0]
        assert (post["type"], post["id"]) == ("match", table[0].seen("match_over")[0]["id"])
        assert (await old.get(f"/api/rooms/{table.room}/rounds/1"))["result"]["reason"] == "won"
        assert old.errors() == []
