import asyncio
from contextlib import AsyncExitStack

import pytest

from cardhall_client import Prompt, RoundOver, connect
from cardhall_server.store.base import Topic
from support.backend import SECRET
from support.calls import ADMIN_TOKEN, DOCUMENT, JWT_SECRET, studio_token, validator_for
from support.outbox import jobs
from support.waiting import until, until_async


@pytest.fixture(params=["memory", "redis"])
def start(request, servers, backend):
    url = request.getfixturevalue("redis").url if request.param == "redis" else None
    return lambda **more: servers.start(
        redis=url, webhook_url=backend.url, webhook_secret=SECRET, **more
    )


async def short_round(server):
    table = await server.table("paodekuai", seats=2, hand_size=1)
    await table.play_defaults()
    return table


async def nothing_waits(server):
    return await jobs(server.node.context.store, Topic.WEBHOOKS) == []


async def test_a_result_is_signed_and_tried_until_it_is_taken(start, backend):
    server = await start()
    backend.failures_left = 2
    await (await server.table("paodekuai", hands=["3S", "4S"], seats=2)).play_defaults()

    table = await short_round(server)

    (result,) = await until(lambda: backend.results)
    over = table[0].seen("round_over")[0]
    assert backend.attempts == [result] * 3
    assert (result["id"], result["room"], result["ref"]) == (over["pool"], table.room, None)
    for name in ("reason", "players", "winners", "left", "scores"):
        assert result[name] == over[name]
    described = DOCUMENT["webhooks"]["round_over"]["post"]["requestBody"]["content"]
    validator_for(described["application/json"]["schema"]).validate(result)
    assert await until_async(lambda: nothing_waits(server))


async def test_a_backend_that_hangs_holds_up_no_table(start, backend):
    server = await start()
    backend.answering.clear()
    first = await short_round(server)
    await until(lambda: backend.attempts)

    second = await short_round(server)

    assert backend.results == []
    backend.answering.set()
    await until(lambda: {result["room"] for result in backend.results} == {first.room, second.room})


async def test_a_result_that_is_never_taken_ends_in_the_log(start, backend, caplog):
    server = await start(webhook_hours=0.0001)
    backend.failures_left = 100

    table = await short_round(server)

    await until(lambda: "webhook_abandoned" in caplog.messages)
    assert table.room in caplog.records[-1].result
    assert await until_async(lambda: nothing_waits(server))


@pytest.mark.parametrize("moment", ["as the last move is sent", "while its result is posted"])
async def test_a_studios_whole_job(processes, redis, backend, caller, moment):
    flags = ["--redis", redis.url, "--admin-token", ADMIN_TOKEN, "--no-guests"]
    flags += ["--jwt-secret", JWT_SECRET, "--webhook-url", backend.url, "--webhook-secret", SECRET]
    owner, other = (processes.server(*flags, "--webhook-seconds", 2) for _ in range(2))
    ids = [f"player-{number}" for number in range(4)]
    reserved = await caller(owner, ADMIN_TOKEN).do(
        "/api/rooms", game="paodekuai", players=ids, ref="final", options={"hand_size": 3}
    )
    backend.answering.clear()

    async def kill_the_owner():
        if moment == "while its result is posted":
            await until(lambda: backend.attempts)
        owner.kill()
        backend.answering.set()

    async def play(room):
        await room.ready()
        async for event in room:
            if isinstance(event, Prompt):
                move = {"t": "play", "cards": event.hints[0]} if event.hints else event.default
                last = bool(event.hints) and len(event.hints[0]) == len(room.view.hand)
                await asyncio.gather(room.move(event, move), *[kill_the_owner()] if last else [])
            elif isinstance(event, RoundOver):
                return event.players[event.winners[0]]
        raise AssertionError("the round never ended")

    async with AsyncExitStack() as stack:
        rooms = []
        for id in ids:
            client = connect(other.url, token=lambda id=id: studio_token(id, name=id.title()))
            rooms.append(await (await stack.enter_async_context(client)).join(reserved["room"]))
        (winner,) = set(await asyncio.wait_for(asyncio.gather(*map(play, rooms)), 60))

    result = (await until(lambda: backend.results))[0]
    assert not owner.running
    assert (result["ref"], result["players"], result["winner_ids"]) == ("final", ids, [winner])
