"""Servers inside the test's own process, on real sockets."""

import asyncio
from contextlib import AsyncExitStack

from cardhall_server.node import Node, store_for
from cardhall_server.serving import serving
from cardhall_server.settings import Settings, Transport
from cardhall_server.store.base import StoreError
from cardhall_server.world import World
from support.wire import Player, Table


class Valve:
    """A real store, whose commits a test may hold up or spoil."""

    def __init__(self, store):
        self.store = store
        self.open_ = asyncio.Event()
        self.open_.set()
        self.batches = []
        self.spoil_next = None

    def __getattr__(self, name):
        return getattr(self.store, name)

    def hold(self):
        self.open_.clear()
        self.batches.clear()

    def release(self):
        self.open_.set()

    async def append(self, appends):
        self.batches.append(appends)
        await self.open_.wait()
        spoil, self.spoil_next = self.spoil_next, None
        if spoil == "request":
            raise StoreError("the request was lost")
        outcomes = await self.store.append(appends)
        if spoil == "reply":
            raise StoreError("the reply was lost")
        return outcomes


class Server(AsyncExitStack):
    def __init__(self, settings, sockets, store=None):
        super().__init__()
        self.store = Valve(store or store_for(settings))
        self.node = Node(World(settings, self.store))
        self.sockets = sockets

    async def socket(self, text=False, **more):
        """A socket that has not said hello."""
        player = await Player.open(self.url, text, **more)
        self.sockets.push_async_callback(player.close)
        return player

    async def player(self, name="Ada", token=None, text=False, **more):
        player = await self.socket(text, **more)
        await player.hello(name, token)
        return player

    async def table(self, game="bluff", hands=None, seats=4, text=False, **options):
        players = [await self.player(f"P{seat}", text=text) for seat in range(seats)]
        return await Table.start(players, game, hands, options)


class Servers(AsyncExitStack):
    async def __aenter__(self):
        self.sockets = AsyncExitStack()
        return self

    async def __aexit__(self, *details):
        await self.sockets.aclose()
        return await super().__aexit__(*details)

    async def start(self, transport="tuned", store=None, **settings):
        settings = {"port": 0, "dev": True, "commit_window_ms": 0, **settings}
        server = Server(Settings(transport=Transport(transport), **settings), self.sockets, store)
        await self.enter_async_context(server)
        server.url = await server.enter_async_context(serving(server.node))
        return server
