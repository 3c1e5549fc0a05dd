"""One suite for both stores."""

import pytest

from cardhall_server.store import keys
from cardhall_server.store.base import Append, Claim, Outcome, StoreError
from cardhall_server.store.memory import MemoryStore
from cardhall_server.store.redis import RedisStore
from support.waiting import until_async

ROOM = "BCDFGH"


@pytest.fixture(params=["memory", "redis"])
async def make(request, redis):
    stores = []

    async def make(history_steps=1000, retention_seconds=3600):
        limits = history_steps, retention_seconds
        store = RedisStore(redis.url, *limits) if request.param == "redis" else MemoryStore(*limits)
        stores.append(store)
        await store.open(b"key")
        await store.create(ROOM, "ann|1", b"empty")
        await store.claim(ROOM)
        return store

    yield make
    for store in stores:
        await store.close()


async def test_the_first_signing_key_stays(make):
    assert await (await make()).open(b"another") == b"key"


async def test_a_code_belongs_to_its_first_founding(make):
    store = await make()

    assert await store.create(ROOM, "ann|1", b"again")
    assert not await store.create(ROOM, "bob|1", b"other")
    assert await store.claim(ROOM) == Claim(2, b"empty", [])
    assert await store.claim("XXXXXX") is None


async def test_a_claim_gives_the_last_checkpoint_and_the_steps_after_it(make):
    store = await make()

    await store.append([Append(ROOM, 1, 0, [b"1", b"2", b"\x00\xff"], b"at 2", 2)])
    await store.append([Append(ROOM, 1, 3, [b"4"])])

    assert await store.claim(ROOM) == Claim(2, b"at 2", [b"\x00\xff", b"4"])
    assert await store.read(ROOM, 2, 3) == [b"2", b"\x00\xff"]


async def test_an_append_that_is_repeated_counts_once(make):
    store = await make()
    append = Append(ROOM, 1, 0, [b"1", b"2"])

    assert await store.append([append]) == await store.append([append]) == [Outcome.WRITTEN]
    assert await store.read(ROOM, 1, 9) == [b"1", b"2"]


async def test_each_room_of_a_batch_stands_or_falls_alone(make):
    store = await make()
    for code in ("FENCED", "GAPPED"):
        await store.create(code, code, b"empty")
        await store.claim(code)
    await store.claim("FENCED")

    outcomes = await store.append(
        [
            Append("FENCED", 1, 0, [b"1"], b"checkpoint", 1),
            Append("GAPPED", 1, 1, [b"2"]),
            Append("ABSENT", 1, 0, [b"1"]),
            Append(ROOM, 1, 0, [b"1"]),
        ]
    )

    assert outcomes == [Outcome.FENCED, Outcome.DIVERGED, Outcome.DIVERGED, Outcome.WRITTEN]
    assert [await store.read(code, 1, 9) for code in ("FENCED", "GAPPED", ROOM)] == [[], [], [b"1"]]


async def test_only_the_latest_steps_are_kept(make):
    store = await make(history_steps=1000)

    await store.append([Append(ROOM, 1, 0, [b"%d" % seq for seq in range(1, 2001)])])

    assert await store.read(ROOM, 1, 800) == []
    assert await store.read(ROOM, 1001, 1002) == [b"1001", b"1002"]


async def test_a_closed_room_is_kept_for_its_retention_and_then_is_gone(make):
    kept = await make()
    await kept.append([Append(ROOM, 1, 0, [b"1"], closes=True)])
    assert (await kept.live_rooms(), await kept.read(ROOM, 1, 1)) == ([], [b"1"])

    store = await make(retention_seconds=0.01)
    await store.create("BRIEFS", "brief", b"empty")
    await store.claim("BRIEFS")
    await store.append([Append("BRIEFS", 1, 0, [b"1"], closes=True)])

    async def gone():
        return await store.claim("BRIEFS") is None and await store.read("BRIEFS", 1, 1) == []

    assert await until_async(gone)


async def test_a_store_of_another_format_is_refused_and_left_alone(redis):
    redis.command("HSET", keys.META, "format", keys.FORMAT + 1, "signing_key", "theirs")
    store = RedisStore(redis.url, 1000, 1)

    with pytest.raises(StoreError, match="Upgrade Cardhall"):
        await store.open(b"ours")

    await store.close()
    assert redis.command("HGET", keys.META, "signing_key") == b"theirs"


def test_a_rooms_keys_share_one_slot_on_redis_cluster(processes):
    cluster = processes.redis("--cluster-enabled", "yes")

    assert len({cluster.command("CLUSTER", "KEYSLOT", key) for key in keys.of_room(ROOM)}) == 1
