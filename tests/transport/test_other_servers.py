import asyncio
import socket

import uvicorn

from cardhall_server.app import Settings, create_app
from support.wire import Player, Table


async def test_the_application_runs_on_a_stock_asgi_server():
    config = uvicorn.Config(create_app(Settings()), ws="websockets-sansio", log_config=None)
    server, listener = uvicorn.Server(config), socket.create_server(("127.0.0.1", 0))
    running = asyncio.create_task(server.serve([listener]))
    players = [await Player.open(f"ws://127.0.0.1:{listener.getsockname()[1]}/ws") for _ in "ab"]
    for player in players:
        await player.hello("Ada")

    await (await Table.start(players, "paodekuai")).play_defaults()

    assert players[0].seen("round_over")[0]["reason"] == "won"
    for player in players:
        await player.close()
    server.should_exit = True
    await running
