"""A process whose event loop hangs, where nothing can be cut off, makes way for a new one."""

import asyncio
import signal
import sys

import pytest

from support import rogue
from support.live import finish
from support.waiting import until
from support.wire import Player, Table

HASTY = [
    sys.executable,
    "-c",
    "from cardhall_server.process import liveness\n"
    "liveness.WORKER_BEATS = liveness.LONE_BEATS = 3\n"
    "import cardhall_server.__main__ as program; program.main()",
]


@pytest.fixture
def serve(processes, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", rogue.FOLDER)
    return lambda *flags: processes.server("--game", "support.rogue:GAME", *flags, program=HASTY)


async def hang(server, vice="hang"):
    players = [await Player.open(server.url) for _ in range(2)]
    for player in players:
        await player.hello("Ada")
    table = await Table.start(players, "rogue", options={"vice": vice})
    mover = next(player for player in table if player.prompt)
    await mover.send("move", **mover.default_move())
    for player in players:
        await player.close()


@pytest.mark.parametrize("vice", ["hang", "deadlock"])
async def test_a_lone_process_that_hangs_exits_and_says_where(serve, vice):
    server = serve()

    await hang(server, vice)

    await until(lambda: not server.running)
    assert server.process.returncode == 27
    assert "rogue.py" in server.output


async def test_a_lone_process_that_was_suspended_plays_on(serve, live):
    server = serve()
    table = await live.table(server, server)
    await table.play_defaults(1)

    server.signal(signal.SIGSTOP)
    await asyncio.sleep(4)  # longer than its beats may be missed
    server.signal(signal.SIGCONT)

    await finish(table)
    assert server.running


async def test_a_worker_that_hangs_is_replaced(serve, redis):
    server = serve("--workers", 2, "--redis", redis.url)
    try:
        await hang(server)

        await until(lambda: "worker_replaced" in server.output)
        for _ in range(8):  # the kernel shares them out among the workers
            player = await Player.open(server.url)
            await player.hello("Ada")
            await player.close()
        assert server.output.count("worker_hung") == 1
    finally:
        server.signal(signal.SIGINT)
        await until(lambda: not server.running)
