"""`create_app` on a stock ASGI server, alone or mounted in another application."""

import asyncio
import subprocess
import sys

import httpx
import pytest
from openapi_spec_validator import validate
from starlette.applications import Starlette
from starlette.routing import Mount
from websockets.exceptions import InvalidStatus

from cardhall_server.app import Settings, create_app
from support.processes import free_port
from support.servers import stock_server
from support.wire import Player, Table


async def play_a_round(url):
    players = await asyncio.gather(*(Player.open(url) for _ in "ab"))
    for player in players:
        await player.hello("Ada")
    await (await Table.start(players, "paodekuai")).play_defaults()
    for player in players:
        await player.close()
    return players[0].seen("round_over")[0]["reason"]


async def test_the_application_runs_on_a_stock_asgi_server():
    async with stock_server(create_app(Settings())) as address:
        assert await play_a_round(f"ws://{address}/ws") == "won"


@pytest.mark.parametrize("lends_lifespan", [False, True])
async def test_it_runs_mounted_in_another_application(lends_lifespan):
    cardhall = create_app()
    lifespan = cardhall.router.lifespan_context if lends_lifespan else None
    host = Starlette(routes=[Mount("/cards", cardhall)], lifespan=lifespan)

    async with stock_server(host) as address, client_of(address) as client:
        assert await play_a_round(f"ws://{address}/cards/ws") == "won"
        assert (await client.post("/cards/AddPlayer", json={"name": "Ann"})).status_code == 200
        assert (await client.get("/cards/readyz")).json() == {"status": "ok"}
        document = (await client.get("/cards/openapi.json")).json()
        if not lends_lifespan:
            await stop(cardhall)

    validate(document)
    assert document["servers"] == [{"url": "/cards"}]


async def test_mounted_it_says_that_redis_is_away_and_starts_once_it_is_there(processes):
    port = free_port()
    cardhall = create_app(Settings(redis=f"redis://127.0.0.1:{port}"))
    host = Starlette(routes=[Mount("/cards", cardhall)])

    async with stock_server(host) as address, client_of(address) as client:
        reply = await client.get("/cards/api/games")
        assert (reply.status_code, "Redis" in reply.json()["message"]) == (503, True)
        with pytest.raises(InvalidStatus, match="503"):
            await Player.open(f"ws://{address}/cards/ws")

        processes.redis(port=port)

        assert await play_a_round(f"ws://{address}/cards/ws") == "won"
        await stop(cardhall)


def test_a_process_whose_server_was_never_stopped_exits_well():
    program = """
import time
from cardhall_server.runtime.watchdog import Watchdog

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

slow_exit = SlowExit()
Watchdog().start()
"""

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


async def stop(app):
    async with app.router.lifespan_context(app):
        pass  # its end stops the node


def client_of(address):
    return httpx.AsyncClient(base_url=f"http://{address}", trust_env=False, timeout=60)
