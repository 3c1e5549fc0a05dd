"""The transport for any ASGI server: standard `receive` and `send`."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect
from uvicorn._types import ASGIReceiveEvent, ASGISendEvent

from cardhall_server.gateway.close_reasons import CLOSE_TIMEOUT_SECONDS, NOT_UTF8, TOO_SLOW
from cardhall_server.gateway.session import Session
from cardhall_server.transport.guarded import SLICE_BYTES, GuardedProtocol


class PlainTransport:
    """A socket on any ASGI server, with a queue and a task that writes it."""

    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._queue: asyncio.Queue[tuple[bytes, bool] | int] = asyncio.Queue()
        self._queued_bytes = 0
        self._binary = False
        self._session: Session | None = None
        self._close_timeout = asyncio.timeout(None)

    async def run(self, session: Session, queue_bytes: int) -> None:
        """Hand frames to `session` until the socket closes. `queue_bytes` may wait to go out."""
        self._session, self._queue_bytes = session, queue_bytes
        writer = asyncio.create_task(self._write_all())
        try:
            with suppress(TimeoutError):
                async with self._close_timeout:
                    await self._read_all(session)
        finally:
            writer.cancel()
            session.ended()
            # The two hold each other, and would wait for a full garbage collection.
            self._session = None

    def set_binary(self, binary: bool) -> None:
        self._binary = binary

    def write(self, frame: bytes, urgent: bool) -> None:
        self._queue.put_nowait((frame, self._binary))
        self._queued_bytes += len(frame)
        if self._queued_bytes > self._queue_bytes and self._session:
            self._session.close(TOO_SLOW)

    def close(self, code: int) -> None:
        self._queue.put_nowait(code)
        self._close_timeout.reschedule(asyncio.get_running_loop().time() + CLOSE_TIMEOUT_SECONDS)

    async def _read_all(self, session: Session) -> None:
        while (message := await self._websocket.receive())["type"] == "websocket.receive":
            if message.get("bytes") is None:
                session.receive(message["text"].encode(), binary=False)
            else:
                session.receive(message["bytes"], binary=True)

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


class PlainProtocol(GuardedProtocol):
    """What `cardhall serve` runs below a `PlainTransport`, in place of uvicorn's own protocol."""

    _unparsed = b""

    def data_received(self, data: bytes) -> None:
        if self._has_ended:
            super().data_received(data)
        else:
            self._unparsed += data
            self._parse()

    def _parse(self) -> None:
        """No further ahead than the session, which is what tells a flood."""
        while self._unparsed and self.queue.empty():
            piece, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
            super().data_received(piece)
            if self._has_ended:
                self._unparsed = b""

    def send_receive_event_to_app(self) -> None:
        data, self.frames = b"".join(self.frames), []
        try:
            if self.curr_msg_data_type == "text":
                self.queue.put_nowait({"type": "websocket.receive", "text": data.decode()})
            else:
                self.queue.put_nowait({"type": "websocket.receive", "bytes": data})
        except UnicodeDecodeError:
            self._close_session(NOT_UTF8)
        else:
            self.read_paused = True
            self.transport.pause_reading()

    async def run_asgi(self) -> None:
        await super().run_asgi()
        # Each leads back to this protocol, which would wait for a full garbage collection.
        self._session = None
        del self.scope

    async def receive(self) -> ASGIReceiveEvent:
        self._parse()
        return await super().receive()

    async def send(self, message: ASGISendEvent) -> None:
        if message["type"] == "websocket.close" and self._session:
            self.close(message["code"])
        else:
            await super().send(message)
