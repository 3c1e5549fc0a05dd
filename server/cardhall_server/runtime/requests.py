"""The promise that each command gets exactly one reply, within two seconds."""

import asyncio
from collections import deque
from collections.abc import Callable

from msgspec import Struct, json, msgpack

from cardhall_protocol.codec import Codec
from cardhall_protocol.errors import Refused, unavailable
from cardhall_server.runtime.client import Client
from cardhall_server.runtime.timeouts import TIMER_PRECISION_SECONDS

REPLY_SECONDS = 1.9
# A room waits less long for the store, so what goes straight to a local room needs no deadline.
STORE_SECONDS = 1.7


class Request(Struct):
    """A command that is owed a reply. Whichever reply comes first counts."""

    client: Client
    id: int | None
    answered: bool = False
    deadline: float | None = None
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


class ReplyDeadlines:
    """Answers `unavailable` to the requests that nothing else has answered in time.

    A node has one. All requests get the same time, so a queue and one timer serve them all.
    """

    def __init__(self) -> None:
        self._waiting: deque[Request] = deque()
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, request: Request) -> None:
        """Start the request's time, unless it is running."""
        if request.deadline is not None:
            return
        loop, waiting = asyncio.get_running_loop(), self._waiting
        while waiting and waiting[0].answered:
            waiting.popleft()
        request.deadline = loop.time() + REPLY_SECONDS
        waiting.append(request)
        if self._timer is None:
            self._timer = loop.call_at(request.deadline, self._expire)

    def _expire(self) -> None:
        loop, waiting = asyncio.get_running_loop(), self._waiting
        self._timer = None
        while waiting:
            request = waiting[0]
            assert request.deadline is not None
            if not request.answered and request.deadline > loop.time() + TIMER_PRECISION_SECONDS:
                self._timer = self._timer or loop.call_at(request.deadline, self._expire)
                return
            waiting.popleft()
            if request.on_timeout and not request.answered:
                request.on_timeout()
            request.refuse(unavailable())


class Header(Struct):
    """The few fields of an encoded message that are needed to pass it on."""

    t: str
    id: int | None = None
    seq: int = 0
    epoch: int = 0
    code: str = ""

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
