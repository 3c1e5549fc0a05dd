"""The tuned transport: uvicorn's WebSocket protocol, with a callback in and one write out.

Starlette still routes and accepts, and `websockets` parses all but the usual short message. What is
skipped is a queue, a task switch and a system call for every message. This leans on uvicorn's
internals, which is why pyproject.toml bounds its version.
"""

import struct
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame
from websockets.http11 import Request
from websockets.speedups import apply_mask

from cardhall_server.sockets import link
from cardhall_server.sockets.link import CLOSE_PATIENCE_SECONDS, Peer

EXTENSION = "cardhall.tuned"

_SLICE_BYTES = 4096
_FINAL_TEXT, _FINAL_BINARY = 0x81, 0x82
_FINAL = _MASKED = 0x80
_SHORT, _MEDIUM, _LONG = (struct.Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))


class TunedLink(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._peer: Peer | None = None
        self._unsent = b""
        # Once a read has ended inside a message, only `websockets` knows where the next begins.
        self._between_frames = False
        self._reads = 0

    async def carry(self, peer: Peer, queue_bytes: int) -> None:
        self._peer = peer
        self._between_frames = self._reads <= 1 and not self.conn.reader.buffer  # the handshake
        self.transport.set_write_buffer_limits(high=queue_bytes)
        try:
            while (await self.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            self._peer = None
            self._abort_later()

    def write(self, frame: bytes, binary: bool) -> None:
        if not self._unsent:
            # All that one commit has for this socket leaves in one system call.
            self.loop.call_soon(self._flush)
        kind, size = _FINAL_BINARY if binary else _FINAL_TEXT, len(frame)
        if size < 126:
            self._unsent += _SHORT(kind, size) + frame
        elif size < 65536:
            self._unsent += _MEDIUM(kind, 126, size) + frame
        else:
            self._unsent += _LONG(kind, 127, size) + frame

    def close(self, code: int) -> None:
        self._flush()
        if self.close_sent or self.transport.is_closing():
            return
        self.close_sent = True
        self.stop_keepalive()
        # From here on, what arrives is read but not parsed. Closing with it unread would reset
        # the connection, and lose the `bye`.
        self.conn.fail(code)
        self.transport.write(b"".join(self.conn.data_to_send()))
        if self.transport.can_write_eof():
            self.transport.write_eof()
        self._abort_later()

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, b""
        if not self.close_sent and not self.transport.is_closing():
            self.transport.write(unsent)

    def _abort_later(self) -> None:
        """A transport's own `close` waits for ever on a peer that doesn't read."""
        if self.close_timer is None and not self.disconnected:
            self.close_timer = self.loop.call_later(CLOSE_PATIENCE_SECONDS, self.transport.abort)

    def _count_frame(self) -> None:
        """For frames that carry no message, and so escape both the rate and the size limit."""
        if self._peer:
            self._peer.count_frame()

    # What follows overrides uvicorn.

    def data_received(self, data: bytes) -> None:
        # Nearly every read is one short frame, whole: two bytes, a mask of four, and the message.
        if self._peer and self._between_frames:
            short = 6 <= len(data) < 6 + 126 and data[1] == _MASKED | len(data) - 6
            if short and data[0] in (_FINAL_BINARY, _FINAL_TEXT):
                self._peer.receive(apply_mask(data[6:], data[2:6]), data[0] == _FINAL_BINARY)
                return
            self._between_frames = _whole_frames(data)
        self._reads += 1
        # One read may hold ten thousand frames, of which a flooder is owed the parsing of few.
        for start in range(0, len(data), _SLICE_BYTES):
            if not (self.close_sent and self._peer):
                super().data_received(data[start : start + _SLICE_BYTES])

    def handle_ping(self) -> None:
        if not self.close_sent:
            super().handle_ping()
        self._count_frame()

    def handle_pong(self, event: Frame) -> None:
        super().handle_pong(event)
        self._count_frame()

    def handle_cont(self, event: Frame) -> None:
        super().handle_cont(event)
        if not event.data:
            self._count_frame()

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"][EXTENSION] = {"link": self}

    def send_receive_event_to_app(self) -> None:
        if self._peer is None:
            return super().send_receive_event_to_app()
        frame, self.frames = b"".join(self.frames), []
        return self._peer.receive(frame, self.curr_msg_data_type == "bytes")

    def pause_writing(self) -> None:
        super().pause_writing()
        if self._peer:
            self.loop.call_soon(self._peer.part, link.TOO_SLOW)

    def keepalive_timeout(self) -> None:
        if self._peer is None:
            return super().keepalive_timeout()
        return self._peer.part(link.SILENT)

    def handle_parser_exception(self) -> None:
        if self._peer is None:
            return super().handle_parser_exception()
        self.handle_events()
        too_large = self.conn.close_sent and self.conn.close_sent.code == CloseCode.MESSAGE_TOO_BIG
        return self._peer.part(link.TOO_LARGE if too_large else link.BAD_FRAME)


def _whole_frames(data: bytes) -> bool:
    """Whether this is a short run of frames, none of them cut off or a fragment."""
    at = 0
    while at + 6 <= len(data) <= _SLICE_BYTES and data[at] & _FINAL and data[at + 1] != 0xFF:
        size = data[at + 1] & ~_MASKED
        at += 6 + size if size < 126 else 8 + int.from_bytes(data[at + 2 : at + 4])
    return at == len(data)
