"""A bare TCP connection to a server of the test's own, for what no client library would send."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from support.waiting import PATIENCE_SECONDS


def frame(opcode, data=b"", fin=True):
    """With a mask of zeros, and no check that it is valid."""
    size = bytes([0x80 | len(data)]) if len(data) < 126 else b"\xfe" + len(data).to_bytes(2)
    return bytes([0x80 * fin | opcode]) + size + bytes(4) + data


def fragments(data, size):
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    return b"".join(
        frame(Opcode.CONT if n else Opcode.TEXT, piece, fin=n == len(pieces) - 1)
        for n, piece in enumerate(pieces)
    )


class Raw(socket.socket):
    """It reads only when asked, through a small window."""

    @classmethod
    async def open(cls, server, source="127.0.0.1"):
        raw = cls()
        raw.url = server.url
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        raw.setblocking(False)
        raw.bind((source, 0))
        await asyncio.get_running_loop().sock_connect(raw, ("127.0.0.1", urlsplit(raw.url).port))
        return raw

    async def write(self, data):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.get_running_loop().sock_sendall(self, data)

    async def read(self, most=65536):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await asyncio.get_running_loop().sock_recv(self, most)

    async def read_all(self):
        data = b""
        while more := await self.read():
            data += more
        return data

    async def upgrade(self):
        self.parser = ClientProtocol(parse_uri(self.url))
        self.parser.send_request(self.parser.connect())
        await self.write(b"".join(self.parser.data_to_send()))
        while not self.parser.events_received():
            self.parser.receive_data(await self.read())
        return self

    async def say(self, **message):
        await self.write(frame(Opcode.TEXT, json.dumps(message).encode()))

    async def messages_to_the_end(self):
        """In JSON. `close_code` is then that of the Close that followed them."""
        self.parser.receive_data(await self.read_all())
        self.close_code = self.parser.close_rcvd and self.parser.close_rcvd.code
        frames = [event for event in self.parser.events_received() if isinstance(event, Frame)]
        return [json.loads(each.data) for each in frames if each.opcode is Opcode.TEXT]
