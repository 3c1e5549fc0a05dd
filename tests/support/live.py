"""Tables at servers that are processes of their own."""

import asyncio
from contextlib import AsyncExitStack
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from support.wire import Player, Table


def status_of(server, path):
    url = server.url.replace("ws://", "http://").replace("/ws", path)
    try:
        with build_opener(ProxyHandler({})).open(url) as reply:
            return reply.status
    except HTTPError as refusal:
        with refusal:
            return refusal.code


class Live(AsyncExitStack):
    async def player(self, server, token=None):
        player = await Player.open(server.url)
        self.push_async_callback(player.close)
        await player.hello("Ada", token)
        return player

    async def table(self, *servers, game="paodekuai", **options):
        """A seat at each server. The first owns the room."""
        players = [await self.player(server) for server in servers]
        return await Table.start(players, game, options=options)

    async def resume(self, table, seat, server):
        earlier, table[seat] = table[seat], await self.player(server, table[seat].token)
        return await table[seat].resume(earlier)


async def finish(table):
    """Play to the end of the round, by which all have heard the same plays."""
    while not table[0].seen("round_over"):
        await table.catch_up()
        if mover := next((player for player in table if player.prompt), None):
            await mover.catch_up((await mover.do("move", **mover.default_move()))["seq"])
        await asyncio.sleep(0)
    await table.catch_up()
    assert table[0].seen("round_over")[0]["reason"] == "won"
    assert not table[0].seen("timed_out")
    assert all(player.seen("played") == table[0].seen("played") for player in table)
