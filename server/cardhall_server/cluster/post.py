"""Letters between nodes: in order, or else the receiver is told that some were lost."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Protocol

from msgspec import DecodeError, msgpack

from cardhall_server.cluster.letters import Batch, Mail
from cardhall_server.store.base import StoreError
from cardhall_server.world import World

_SEND_PATIENCE_SECONDS = 1.5
# A node writes to itself at every beat, so a subscription that is silent for this long is dead.
_SILENCE_SECONDS = 2
_RESUBSCRIBE_SECONDS = 0.1

_decode = msgpack.Decoder(Batch).decode


class Recipient(Protocol):
    def take(self, sender: str, letters: list[Mail]) -> None: ...

    def lost(self, sender: str) -> None:
        """Letters from this node may be missing."""

    def roll_changed(self, node: str, leaving: bool) -> None:
        """A node has come, or is giving up its rooms."""


class Post:
    def __init__(self, world: World, node: str, recipient: Recipient) -> None:
        self.subscribed = asyncio.Event()
        self._world = world
        self._node = node
        self._recipient = recipient
        self._streams = count(1)
        self._sent: dict[str, tuple[int, int]] = {}
        self._heard: dict[str, tuple[int, int]] = {}
        self._outgoing: dict[str, list[Mail]] = {}
        self._own: list[Mail] = []
        self.leaving = False
        self._work = asyncio.Event()
        self._sending = asyncio.Lock()
        world.spawn(self._listen())
        world.spawn(self._send_all())

    def send(self, node: str, letter: Mail) -> None:
        if node != self._node:
            self._outgoing.setdefault(node, []).append(letter)
            self._work.set()
            return
        if not self._own:
            asyncio.get_running_loop().call_soon(self._take_own)
        self._own.append(letter)

    def beat(self, present: list[str]) -> None:
        """Write to every node, if only an empty batch, so that the loss of a last one shows."""
        for node in present:
            self._outgoing.setdefault(node, [])
        self._work.set()
        self._sent = {node: last for node, last in self._sent.items() if node in present}
        for node in [node for node in self._heard if node not in present]:
            del self._heard[node]
            self._recipient.lost(node)

    async def flush(self) -> None:
        async with self._sending:
            outgoing, self._outgoing, messages = self._outgoing, {}, []
            for node, letters in outgoing.items():
                stream, number = self._sent.get(node) or (next(self._streams), 0)
                self._sent[node] = stream, number + 1
                batch = Batch(self._node, stream, number + 1, letters, self.leaving)
                messages.append((node, msgpack.encode(batch)))
            if not messages:
                return
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(_SEND_PATIENCE_SECONDS):
                    await self._world.store.switchboard.publish(messages)

    async def _send_all(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            await self.flush()

    async def _listen(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            with suppress(StoreError, TimeoutError, DecodeError):
                async with (
                    asyncio.timeout(_SILENCE_SECONDS) as silence,
                    self._world.store.switchboard.subscribe(self._node) as next_message,
                ):
                    self.subscribed.set()
                    while True:
                        self._receive(_decode(await next_message()))
                        silence.reschedule(loop.time() + _SILENCE_SECONDS)
            await asyncio.sleep(_RESUBSCRIBE_SECONDS)

    def _receive(self, batch: Batch) -> None:
        sender = batch.sender
        last = self._heard.get(sender)
        if sender == self._node or (last and (batch.stream, batch.number) <= last):
            return
        self._heard[sender] = batch.stream, batch.number
        if (last or (batch.stream, 0)) != (batch.stream, batch.number - 1):
            self._recipient.lost(sender)
        if last is None or batch.leaving:
            self._recipient.roll_changed(sender, batch.leaving)
        self._recipient.take(sender, batch.letters)

    def _take_own(self) -> None:
        letters, self._own = self._own, []
        self._recipient.take(self._node, letters)
