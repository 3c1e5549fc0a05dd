"""Keeps a player signed in to a server, by reconnecting and resending commands."""

import asyncio
import inspect
import random
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from cardhall_client.errors import Disconnected
from cardhall_client.link import Link, LinkLost
from cardhall_protocol.commands import Command, Hello
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Error, Message, Welcome

TokenSource = Callable[[], str | Awaitable[str]]

# A command that goes down with this many sockets is probably what closes them.
_MOST_SOCKETS = 5


@dataclass
class Stats:
    """Counts of the problems that the client handled by itself, such as reconnects."""

    reconnects: int = 0
    failed_reconnects: int = 0
    gaps: int = 0
    missing_replies: int = 0
    unavailable: int = 0
    rate_limited: int = 0


class Session:
    """The signed-in connection of a `Client`, which replaces its `Link` whenever that is lost."""

    def __init__(
        self,
        url: str,
        patience_seconds: float,
        on_message: Callable[[Message], None],
        resume: Callable[[Link], Awaitable[None]],
        on_end: Callable[[Exception], None],
    ) -> None:
        self.stats = Stats()
        self._url = url
        self._patience_seconds = patience_seconds
        self._on_message, self._resume, self._on_end = on_message, resume, on_end
        # Set while commands may be sent, and for good once the session has ended.
        self._ready_or_ended = asyncio.Event()
        self._ended: Exception | None = None

    async def open(self, name: str, token: str | TokenSource) -> None:
        self._token_source = None if isinstance(token, str) else token
        token = token if isinstance(token, str) else await _token_from(token)
        try:
            await self._connect(Hello(name=name, token=token))
        except LinkLost:
            raise self._disconnect_error() from None
        self._reconnect_task = asyncio.create_task(self._stay_connected())

    async def close(self) -> None:
        self._reconnect_task.cancel()
        await asyncio.wait([self._reconnect_task])
        self._ended = self._ended or Disconnected("The client is closed.")
        self._ready_or_ended.set()
        await self.link.close()

    def raise_if_ended(self) -> None:
        if self._ended:
            raise self._ended

    async def usable_link(self) -> Link:
        await self._ready_or_ended.wait()
        self.raise_if_ended()
        return self.link

    async def renew_token(self) -> bool:
        """False if there is no function that gives tokens."""
        token = await self._next_token()
        self.welcome.token = token
        return self._token_source is not None

    async def ask(self, command: Command) -> Message:
        """Send the command, on one socket after another if need be, until its outcome is known."""
        for _ in range(_MOST_SOCKETS):
            link = await self.usable_link()
            try:
                return await self.ask_with_retries(link, command)
            except LinkLost:
                if link is self.link and not self._ended:
                    self._ready_or_ended.clear()
        raise self._ended or Disconnected("The connection was lost each time that this was sent.")

    async def ask_with_retries(self, link: Link, command: Command) -> Message:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._patience_seconds
        backoffs = _backoffs(longest_seconds=0.5)
        while isinstance(reply := await link.ask(command), Error):
            self.stats.unavailable += reply.code == Code.UNAVAILABLE
            self.stats.rate_limited += reply.code == Code.RATE_LIMITED
            if reply.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED) or loop.time() > deadline:
                raise Refused.of(reply)
            pause = (reply.retry_after_ms or 0) / 1000 + next(backoffs)
            if reply.reason == "too_many_chats":
                # In turn, or their resends would use up the socket's rate limit, which moves need.
                pause += max(link.next_chat_at - loop.time(), 0)
                link.next_chat_at = loop.time() + pause
            await asyncio.wait([link.reading], timeout=pause)
        return reply

    async def _connect(self, hello: Hello) -> None:
        self.link = link = await Link.open(self._url, self._on_message)
        try:
            welcome = await self.ask_with_retries(link, hello)
            assert isinstance(welcome, Welcome)
            self.welcome = welcome
            await self._resume(link)
        except BaseException:
            link.abort()
            raise
        self._ready_or_ended.set()

    async def _stay_connected(self) -> None:
        try:
            while True:
                await asyncio.shield(self.link.reading)
                self._ready_or_ended.clear()
                self.stats.missing_replies += self.link.missed_a_reply
                await self._reconnect()
                self.stats.reconnects += 1
        except Exception as error:
            self._ended = error
            self._ready_or_ended.set()
            self._on_end(error)

    async def _reconnect(self) -> None:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._patience_seconds
        backoffs = _backoffs(longest_seconds=3)
        while True:
            bye = self.link.bye
            if (bye and not bye.retry) or loop.time() > deadline:
                raise self._disconnect_error()
            asked = (bye.retry_after_ms or 0) / 1000 if bye else 0
            await asyncio.sleep(asked + next(backoffs))
            try:
                return await self._connect(Hello(token=await self._next_token()))
            except (Disconnected, LinkLost):
                self.stats.failed_reconnects += 1

    async def _next_token(self) -> str:
        if self._token_source is None:
            return self.welcome.token
        try:
            async with asyncio.timeout(self._patience_seconds):
                return await _token_from(self._token_source)
        except Exception as error:
            # Whatever cut us off from the server may have cut us off from the backend too.
            raise Disconnected("The function that gives tokens failed.") from error

    def _disconnect_error(self) -> Disconnected:
        bye = self.link.bye
        if bye and bye.code != "restart":
            return Disconnected(bye.message, bye.code)
        return Disconnected(f"Lost the connection to {self._url}.")


async def _token_from(source: TokenSource) -> str:
    token = source()
    token = await token if inspect.isawaitable(token) else token
    if not (isinstance(token, str) and token.strip()):
        raise ValueError("The function that gives tokens gave none.")
    return token


def _backoffs(longest_seconds: float) -> Iterator[float]:
    """Doubling pauses, with jitter so that the clients of one server don't all retry at once."""
    seconds = 0.1
    while True:
        yield seconds * random.uniform(0.1, 1)
        seconds = min(2 * seconds, longest_seconds)
