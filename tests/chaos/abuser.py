"""A client that costs the nodes all it can, for a given time, from an address that has limits.

It is a process of its own, so that its work is not counted in the honest tables' reply times. It
prints a line when it begins, and at the end how often it was told what.
"""

import asyncio
import json
import os
import random
import socket
import sys
from collections import Counter
from contextlib import suppress

import msgpack
import uvloop
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

LONG_CHAT = "\N{PLAYING CARD BLACK JOKER}" * 500
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
# A frame's first byte, then "masked, one byte long", a mask of zeros, and that byte.
FIRST, MIDDLE, LAST = (bytes([start, 0x81, 0, 0, 0, 0, 0]) for start in (0x02, 0x00, 0x80))
FRAGMENTED = FIRST + MIDDLE * 15_998 + LAST


class Socket:
    """Reads all that comes, and counts the refusals."""

    def __init__(self, link, told):
        self.link, self.told = link, told
        self.replies = asyncio.Queue()
        self.on_step = None

    async def read(self, decode):
        with suppress(ConnectionClosed):
            async for frame in self.link:
                if decode:
                    await self._take(msgpack.unpackb(frame) if type(frame) is bytes else {})

    async def _take(self, message):
        if message.get("t") in ("error", "bye"):
            self.told[message.get("reason") or message["code"]] += 1
        if message.get("id"):
            self.replies.put_nowait(message)
        if message.get("t") == "events" and self.on_step:
            await self.on_step(message)

    async def send(self, t, **fields):
        with suppress(ConnectionClosed):
            await self.link.send(msgpack.packb({"t": t, **fields}))

    async def ask(self, t, **fields):
        await self.send(t, id=1, **fields)
        while (reply := await self.replies.get()).get("code") in ("unavailable", "rate_limited"):
            await asyncio.sleep(0.1)
            await self.send(t, id=1, **fields)
        assert reply["t"] != "error", reply
        return reply


class Abuser:
    """Each method that `run` starts is one abuse, which goes on until it is cancelled."""

    def __init__(self, address, ports, tasks):
        self.address, self.ports, self.tasks = address, ports, tasks
        self.told, self.tried = Counter(), Counter()

    async def run(self):
        for abuse in (self.fragments, self.wrong_codes, self.hard_bots):
            self.tasks.create_task(abuse())
        # A running round that waits for ever, and has no bots.
        seats = [await self.player(0) for _ in range(2)]
        options = {"seats": 2, "turn_seconds": 0}
        room = (await seats[0].ask("create", game="paodekuai", options=options))["room"]
        for seat in seats:
            await seat.ask("join", room=room, ready=True)
            self.tasks.create_task(self.chats(seat, room))
        for abuse in (self.spectators, self.resumes, self.unread_pages):
            self.tasks.create_task(abuse(room))

    async def socket(self, node, decode=True):
        url = f"ws://127.0.0.1:{self.ports[node]}/ws"
        link = await connect(url, proxy=None, compression=None, local_addr=(self.address, 0))
        opened = Socket(link, self.told)
        self.tasks.create_task(opened.read(decode))
        return opened

    async def player(self, node):
        player = await self.socket(node)
        player.token = (await player.ask("hello", name="Mallory"))["token"]
        return player

    async def every(self, seconds, abuse):
        while True:
            self.tried[abuse] += 1
            yield
            await asyncio.sleep(seconds)

    async def fragments(self):
        async for _ in self.every(1, "fragments"):
            link = (await self.socket(0)).link
            link.transport.write(FRAGMENTED * 60)
            await link.wait_closed()

    async def wrong_codes(self):
        guessers = [await self.player(2) for _ in range(200)]
        async for _ in self.every(2, "wrong_codes"):
            for guesser in guessers:
                await guesser.send("join", room="".join(random.choices(CODE_LETTERS, k=6)))

    async def hard_bots(self):
        player = await self.player(1)

        async def ready_again(step):
            if any(event["t"] == "round_over" for event in step["events"]):
                await player.send("ready", room=step["room"])

        player.on_step = ready_again
        # Its own seat soon times out, and is then played for it.
        options = {"bot_seconds": 0, "turn_seconds": 0.01}
        for _ in range(20):
            made = await player.ask("create", game="doudizhu", options=options, private=True)
            await player.ask("join", room=made["room"], ready=True)
            for _ in range(2):
                await player.ask("add_bot", room=made["room"], level="hard")
            self.tried["hard_bots"] += 1

    async def chats(self, seat, room):
        async for _ in self.every(1 / 95, "chats"):
            await seat.send("chat", room=room, text=LONG_CHAT)

    async def spectators(self, room):
        """At another node than the room's. With the one that resumes, there are 100."""
        for _ in range(99):
            spectator = await self.socket(1, decode=False)
            await spectator.send("hello", name="Mallory")
            await spectator.send("join", room=room, watch=True)
            self.tried["spectators"] += 1
            await spectator.link.ping()

    async def resumes(self, room):
        player = await self.player(0)
        async for _ in self.every(1, "resumes"):
            if player.link.close_code:
                player = await self.player(0)
            for _ in range(95):
                await player.send("join", room=room, watch=True, since=0)
            # Steps are sent again only to a socket that doesn't follow the room.
            await player.send("leave", room=room)

    async def unread_pages(self, room):
        loop, token = asyncio.get_running_loop(), (await self.player(0)).token
        request = f"GET /api/rooms/{room}/rounds/1 HTTP/1.1\r\nHost: cardhall\r\n"
        request += f"Authorization: Bearer {token}\r\n\r\n"
        unread = []
        async for _ in self.every(0.5, "unread_pages"):
            unread.append(link := socket.socket())
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            link.setblocking(False)
            link.bind((self.address, 0))
            await loop.sock_connect(link, ("127.0.0.1", self.ports[0]))
            await loop.sock_sendall(link, request.encode())


async def main(address, seconds, *ports):
    print("begun", flush=True)
    with suppress(TimeoutError):
        async with asyncio.timeout(float(seconds)), asyncio.TaskGroup() as tasks:
            abuser = Abuser(address, list(map(int, ports)), tasks)
            await abuser.run()
    print(json.dumps({"tried": abuser.tried, "told": abuser.told}), flush=True)


if __name__ == "__main__":
    # A real one has a machine of its own, and takes no core from the nodes.
    os.nice(10)
    uvloop.run(main(*sys.argv[1:]))
