"""The promise that each command gets exactly one reply, within two seconds."""

import asyncio
from collections import deque
from collections.abc import Callable

from msgspec import Struct, json, msgpack

from cardhall_protocol import commands
from cardhall_protocol.codec import Codec
from cardhall_protocol.errors import Refused, unavailable
from cardhall_server.runtime.client import Client

RoomCommand = commands.Join | commands.RoomCommand

REPLY_SECONDS = 1.9
# A room waits less long for the store, so what goes straight to a local room needs no deadline.
STORE_SECONDS = 1.7


class Request(Struct):
    """A command that is owed a reply. Whichever reply comes first counts."""

    client: Client
    id: int | None
    answered: bool = False
    deadline: float = 0
    on_timeout: Callable[[], None] | None = None  # in place of the usual `unavailable`

    def reply(self, frame: bytes) -> None:
        client = self.client
        if not self.answered:
            self.answered = True
            client.send(frame, True)
        elif header_of(frame, client.codec).has_room_state:
            # The client can't do without a step or a snapshot, even one that comes too late.
            client.send(without_id(frame, client.codec), True)

    def refuse(self, refusal: Refused) -> None:
        if not self.answered:
            self.answered = True
            self.client.refuse(refusal, self.id)

    def time_out(self) -> None:
        if self.on_timeout and not self.answered:
            self.on_timeout()
        self.refuse(unavailable())


class ReplyDeadlines:
    """Answers `unavailable` to the requests that nothing else has answered in time.

    A node has one. All requests get the same time, so a queue and one timer serve them all.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Request] = deque()

    def watch(self, request: Request) -> None:
        """Start the request's time, unless it is running."""
        if not request.deadline:
            request.deadline = self._loop.time() + REPLY_SECONDS
            if not self._waiting:
                self._loop.call_at(request.deadline, self._expire)
            self._waiting.append(request)

    def _expire(self) -> None:
        """The first request's time is up. The timer is then set for the next that is unanswered."""
        waiting, due = self._waiting, max(self._waiting[0].deadline, self._loop.time())
        while waiting and (waiting[0].answered or waiting[0].deadline <= due):
            if not (request := waiting.popleft()).answered:
                self._loop.call_soon(request.time_out)
        if waiting:
            self._loop.call_at(waiting[0].deadline, self._expire)


class Header(Struct):
    """The few fields of an encoded message that are needed to pass it on."""

    t: str
    id: int | None = None
    seq: int = 0
    epoch: int = 0
    code: str = ""
    reason: str | None = None

    @property
    def has_room_state(self) -> bool:
        return self.t in ("events", "snapshot")


_DECODERS = {True: msgpack.Decoder(Header).decode, False: json.Decoder(Header).decode}


def header_of(frame: bytes, codec: Codec) -> Header:
    return _DECODERS[codec.binary](frame)


def without_id(frame: bytes, codec: Codec) -> bytes:
    fields = codec.decode(frame)
    fields.pop("id", None)
    return codec.encode(fields)
