"""The client's lowest layer: a single WebSocket connection to the server."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Self

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from cardhall_client.decoding import read_message
from cardhall_client.errors import Disconnected
from cardhall_protocol.codec import JSON, MSGPACK
from cardhall_protocol.commands import Command, Ping
from cardhall_protocol.messages import Bye, Message

# The server promises a reply within two seconds. A socket that takes this long is given up.
REPLY_PATIENCE_SECONDS = 5
QUIET_SECONDS = 5


class LinkLost(Exception):
    """The socket closed before the reply came."""


class Link:
    """One WebSocket of a `Session`, which matches replies to commands and pings when quiet."""

    def __init__(self, socket: ClientConnection, on_message: Callable[[Message], None]) -> None:
        self.bye: Bye | None = None
        self.missed_a_reply = False
        self._socket = socket
        self._on_message = on_message
        self._ids = count(1)
        self._heard = False
        self._replies: dict[int, asyncio.Future[Message | None]] = {}
        self.reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str, on_message: Callable[[Message], None]) -> Self:
        try:
            socket = await connect(
                url,
                compression=None,
                ping_interval=None,
                open_timeout=REPLY_PATIENCE_SECONDS,
                close_timeout=1,
            )
        except (OSError, WebSocketException, ValueError) as error:
            raise Disconnected(f"Can't connect to {url}: {str(error) or 'timed out'}") from None
        return cls(socket, on_message)

    async def ask(self, command: Command) -> Message:
        """Send a command, and return its reply after `on_message` has had it.

        An `error` is a reply too. Raises `LinkLost` if the socket closes first.
        """
        id = next(self._ids)
        frame = MSGPACK.encode(replace(command, id=id))
        loop = asyncio.get_running_loop()
        waiting: asyncio.Future[Message | None] = loop.create_future()
        self._replies[id] = waiting
        timer = loop.call_later(REPLY_PATIENCE_SECONDS, self._on_reply_timeout)
        try:
            await self._socket.send(frame)
            reply = await waiting
        except ConnectionClosed:
            reply = None
        finally:
            timer.cancel()
            del self._replies[id]
        if reply is None:
            await asyncio.wait([self.reading])
            raise LinkLost
        return reply

    def abort(self) -> None:
        self._socket.transport.abort()

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.wait([self.reading])

    def _on_reply_timeout(self) -> None:
        self.missed_a_reply = True
        self.abort()

    async def _heartbeat(self) -> None:
        """Send a `ping` when the link is quiet, to detect one that died without closing."""
        with suppress(LinkLost):
            while True:
                self._heard = False
                await asyncio.sleep(QUIET_SECONDS)
                if not self._heard:
                    await self.ask(Ping())

    async def _read(self) -> None:
        heartbeat = asyncio.create_task(self._heartbeat())
        try:
            with suppress(ConnectionClosed):
                while True:
                    frame = await self._socket.recv()
                    # A `bye` that comes before our first frame is in JSON.
                    form = JSON if isinstance(frame, str) else MSGPACK
                    self._dispatch(read_message(form.decode(frame)))
        finally:
            heartbeat.cancel()
            self.abort()
            for waiting in self._replies.values():
                if not waiting.done():
                    waiting.set_result(None)

    def _dispatch(self, message: Message | None) -> None:
        self._heard = True
        if isinstance(message, Bye):
            self.bye = message
        elif message is not None:
            self._on_message(message)
            waiting = self._replies.get(message.id or 0)
            if waiting and not waiting.done():
                waiting.set_result(message)
