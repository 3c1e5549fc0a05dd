"""A client that costs the nodes all it can, for a given time, from an address that has limits.

It is a process of its own, so that its work is not counted in the honest tables' reply times. It
takes its seats, prints a line when it begins, and prints at the end what it tried and was told.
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

from support.waiting import PATIENCE_SECONDS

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
        self.decodes, self.on_step = True, None

    async def read(self):
        with suppress(ConnectionClosed):
            async for frame in self.link:
                if self.decodes:
                    await self._take(
                        (msgpack.unpackb if type(frame) is bytes else json.loads)(frame)
                    )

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
    """Its abuses are spread over three nodes, and go on until they are cancelled."""

    def __init__(self, address, ports, tasks):
        self.address, self.ports, self.tasks = address, ports, tasks
        self.told, self.tried = Counter(), Counter()

    async def prepare(self):
        """Gives the abuses. Their sockets open first, so that none keeps another from starting."""
        # A running round that waits for ever, and has no bots.
        seats = [await self.player(0) for _ in range(2)]
        options = {"seats": 2, "turn_seconds": 0}
        room = (await seats[0].ask("create", game="paodekuai", options=options))["room"]
        for seat in seats:
            await seat.ask("join", room=room, ready=True)
        # They are relayed. With the one that resumes, there are as many as a room may have.
        for _ in range(99):
            spectator = await self.player(1)
            await spectator.ask("join", room=room, watch=True)
            spectator.decodes = False
        host = await self.player(1)
        return [
            self.fragments(),
            self.wrong_codes([await self.player(2) for _ in range(200)]),
            self.hard_bots(host, [await self.table_of_bots(host) for _ in range(20)]),
            self.resumes(await self.player(0), room),
            self.unread_pages(seats[0].token, room),
            *(self.chats(seat, room) for seat in seats),
        ]

    async def table_of_bots(self, host):
        # The host's own seat soon times out, and is then played for it.
        options = {"bot_seconds": 0, "turn_seconds": 0.01}
        room = (await host.ask("create", game="doudizhu", options=options, private=True))["room"]
        await host.ask("join", room=room)
        for _ in range(2):
            await host.ask("add_bot", room=room, level="hard")
        return room

    async def socket(self, node):
        url = f"ws://127.0.0.1:{self.ports[node]}/ws"
        link = await connect(url, proxy=None, compression=None, local_addr=(self.address, 0))
        opened = Socket(link, self.told)
        self.tasks.create_task(opened.read())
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

    async def wrong_codes(self, guessers):
        async for _ in self.every(2, "wrong_codes"):
            for guesser in guessers:
                await guesser.send("join", room="".join(random.choices(CODE_LETTERS, k=6)))

    async def hard_bots(self, host, rooms):
        async def begin_round(room):
            self.tried["hard_bots"] += 1
            await host.send("ready", room=room)

        async def go_on(step):
            if any(event["t"] == "round_over" for event in step["events"]):
                await begin_round(step["room"])

        host.on_step = go_on
        for room in rooms:
            await begin_round(room)

    async def chats(self, seat, room):
        async for _ in self.every(1 / 95, "chats"):
            await seat.send("chat", room=room, text=LONG_CHAT)

    async def resumes(self, player, room):
        async for _ in self.every(1, "resumes"):
            if player.link.close_code:
                player = await self.player(0)
            for _ in range(95):
                await player.send("join", room=room, watch=True, since=0)
            # Steps are sent again only to a socket that doesn't follow the room.
            await player.send("leave", room=room)

    async def unread_pages(self, token, room):
        loop = asyncio.get_running_loop()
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


async def main(address, seconds, only, *ports):
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS) as end, asyncio.TaskGroup() as tasks:
            abuser = Abuser(address, list(map(int, ports)), tasks)
            for abuse in await abuser.prepare():
                if only in abuse.__name__:
                    tasks.create_task(abuse)
                else:
                    abuse.close()
            await asyncio.sleep(0)
            assert abuser.tried, f"no abuse has {only!r} in its name"
            # A real one has a machine of its own, and takes no core from the nodes.
            os.nice(10)
            print("begun", flush=True)
            end.reschedule(asyncio.get_running_loop().time() + float(seconds))
    print(json.dumps({"tried": abuser.tried, "told": abuser.told}), flush=True)


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
