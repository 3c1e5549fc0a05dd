"""The transport for any ASGI server: standard `receive` and `send`."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from cardhall_server.sockets.link import CLOSE_PATIENCE_SECONDS, TOO_SLOW, Peer


class PlainLink:
    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._queue: asyncio.Queue[tuple[bytes, bool] | int] = asyncio.Queue()
        self._queued_bytes = 0
        self._binary = False
        self._patience = asyncio.timeout(None)

    async def carry(self, peer: Peer, queue_bytes: int) -> None:
        """Hand frames to `peer` until the socket closes. Part if `queue_bytes` wait to go out."""
        self._peer, self._queue_bytes = peer, queue_bytes
        writer = asyncio.create_task(self._write_all())
        try:
            with suppress(TimeoutError):
                async with self._patience:
                    await self._read_all()
        finally:
            writer.cancel()
            peer.ended()

    def speak(self, binary: bool) -> None:
        self._binary = binary

    def write(self, frame: bytes, urgent: bool = True) -> None:
        self._queue.put_nowait((frame, self._binary))
        self._queued_bytes += len(frame)
        if self._queued_bytes > self._queue_bytes:
            self._peer.part(TOO_SLOW)

    def close(self, code: int) -> None:
        self._queue.put_nowait(code)
        self._patience.reschedule(asyncio.get_running_loop().time() + CLOSE_PATIENCE_SECONDS)

    async def _read_all(self) -> None:
        while (message := await self._websocket.receive())["type"] == "websocket.receive":
            if message.get("bytes") is None:
                self._peer.receive(message["text"].encode(), binary=False)
            else:
                self._peer.receive(message["bytes"], binary=True)

    async def _write_all(self) -> None:
        # Either means that the socket has closed, which the reader is about to learn.
        with suppress(WebSocketDisconnect, RuntimeError):
            while not isinstance(item := await self._queue.get(), int):
                frame, binary = item
                if binary:
                    await self._websocket.send_bytes(frame)
                else:
                    await self._websocket.send_text(frame.decode())
                self._queued_bytes -= len(frame)
            await self._websocket.close(item)
