"""A room that ends its owner's process is closed, and no other is, however often nodes die."""

import asyncio
import os
from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from cardhall_server.runtime.dry_run import survived
from cardhall_server.runtime.quarantine import SUSPECT_TAKEOVERS
from support import rogue
from support.waiting import until
from support.wire import Player, Table


class Hall(AsyncExitStack):
    """One node, which is started again whenever it has died, as a supervisor would."""

    def __init__(self, server):
        super().__init__()
        self.server, self.deaths = server, 0

    async def player(self, token=None):
        player = await Player.open(self.server.url)
        self.push_async_callback(player.close)
        await player.hello("Ada", token)
        return player

    async def table(self, **options):
        return await Table.start([await self.player() for _ in range(2)], "rogue", None, options)

    async def restart(self):
        await until(lambda: not self.server.running)
        self.deaths += 1
        await asyncio.to_thread(self.server.start)

    async def resume(self, table):
        for seat, earlier in enumerate(table):
            player = await self.player(earlier.token)
            await player.resume(earlier)
            table[seat] = player

    async def move_until_closed(self, table):
        """As an SDK does: it comes back, and sends its move again."""
        while True:
            assert self.deaths < 4
            try:
                await self.resume(table)
                mover = next(player for player in table if player.prompt)
                while not mover.seen("room_closed"):
                    await mover.ask("move", **mover.default_move())
                return mover.seen("room_closed")[0]["reason"]
            except (ConnectionClosed, OSError):
                await self.restart()


@pytest.fixture(params=["redis", "file"])
async def hall(request, processes, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", rogue.FOLDER)
    monkeypatch.setenv("ROGUE_FLAG", str(processes.folder / "flag"))
    flags = ["--game", "support.rogue:GAME"]
    if request.param == "redis":
        flags += "--redis", request.getfixturevalue("redis").url
    async with Hall(processes.server(*flags)) as hall:
        yield hall


@pytest.mark.parametrize(("hall", "vice"), [("redis", "die"), ("file", "hoard")], indirect=["hall"])
async def test_a_move_that_kills_its_node_closes_its_room_and_no_other(hall, tmp_path, vice):
    innocent, deadly = await hall.table(), await hall.table(vice=vice)
    (tmp_path / "flag").touch()

    assert await hall.move_until_closed(deadly) == "failed"

    assert hall.deaths == 2
    assert hall.server.output.count('"error": "EndsTheProcess"') == 1
    await hall.resume(innocent)
    await innocent.play_defaults()
    assert innocent[0].seen("round_over")[0]["reason"] == "won"


async def test_a_room_whose_loading_kills_its_node_is_closed(hall, tmp_path):
    deadly = await hall.table(vice="die", at="evolve")
    await deadly.play_defaults(1)
    (tmp_path / "flag").touch()
    hall.server.kill()
    while "room_failed" not in hall.server.output:
        assert hall.deaths < 3
        hall.server.launch()  # it may die before it says that it serves
        await until(lambda: not hall.server.running or "room_closed" in hall.server.output)
        hall.deaths += not hall.server.running

    await hall.resume(deadly)

    assert deadly[0].seen("room_closed")[0]["reason"] == "failed"
    assert hall.deaths == 1


async def test_many_kills_with_no_move_between_them_close_no_room(hall):
    attended, unattended = await hall.table(), await hall.table()
    await unattended.play_defaults(1)
    for _ in range(3 * SUSPECT_TAKEOVERS):
        hall.server.kill()
        await hall.restart()
        await hall.resume(attended)
    await hall.resume(unattended)

    for table in attended, unattended:
        await table.play_defaults()
        assert table[0].seen("round_over")[0]["reason"] == "won"
    assert "ERROR" not in hall.server.output


@pytest.mark.parametrize("vice", ["die", "hang", "loop", "exit"])
async def test_a_fork_tells_which_action_it_did_not_survive(vice):
    assert await survived([int, int, rogue.VICES[vice], int]) == 2


async def test_a_fork_has_little_memory_to_take():
    assert await survived([lambda: bytearray(30 << 20), lambda: bytearray(300 << 20)]) == 1


async def test_a_fork_writes_to_no_socket_or_file(tmp_path):
    with (tmp_path / "file").open("w") as file:
        assert await survived([lambda: os.write(file.fileno(), b"from the fork")]) == 0
