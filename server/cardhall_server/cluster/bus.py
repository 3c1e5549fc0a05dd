"""Messages between nodes: in order, or else the receiver is told that some were lost."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, Protocol

from msgspec import DecodeError, msgpack

from cardhall_server.cluster.messages import Batch, NodeMessage, read_batch, without_repeats
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease, Phase
from cardhall_server.store.base import StoreError

_SEND_SECONDS = 1.5
# A node writes to itself at every heartbeat, so a subscription that is silent this long is dead.
_SILENCE_SECONDS = 2
_RESUBSCRIBE_SECONDS = 0.1

_encode = msgpack.Encoder().encode


class Receiver(Protocol):
    """Whom the bus tells what it hears: the `RoomRouter`."""

    on_node_change: Callable[[str, bool], None]  # told of a node that is new, or else is leaving

    def receive(self, sender: str, batch: list[NodeMessage]) -> None:
        """The sender's next messages."""

    def messages_lost(self, sender: str) -> None:
        """Some of the sender's messages will never come."""


class NodeBus:
    """Sends this node's messages in batches through the store, and passes on those that come."""

    def __init__(self, context: NodeContext, lease: Lease, receiver: Receiver) -> None:
        self.subscribed = asyncio.Event()
        self._context = context
        self._lease = lease
        self._node = lease.node
        self._receiver = receiver
        self._streams = count(1)
        # By node, the stream and the number of the last batch.
        self._sent: dict[str, tuple[int, int]] = {}
        self._received: dict[str, tuple[int, int]] = {}
        self._outgoing: dict[str, list[NodeMessage]] = {}
        self._to_self: list[NodeMessage] = []
        self._has_work = asyncio.Event()
        self._sending = asyncio.Lock()
        context.spawn(self._listen(), vital=True)
        context.spawn(self._keep_sending(), vital=True)

    def send(self, node: str, message: NodeMessage) -> None:
        if node == self._node:
            if not self._to_self:
                asyncio.get_running_loop().call_soon(self._receive_own)
            self._to_self.append(message)
        elif node in self._outgoing:
            self._outgoing[node].append(message)
        else:
            self._outgoing[node] = [message]
            self._has_work.set()

    def heartbeat(self, present: list[str]) -> None:
        """Write to every node, if only an empty batch, so that the loss of a last one shows."""
        for node in present:
            self._outgoing.setdefault(node, [])
        self._has_work.set()
        self._sent = {node: last for node, last in self._sent.items() if node in present}
        for node in [node for node in self._received if node not in present]:
            del self._received[node]
            self._lease.forget(node)
            self._receiver.messages_lost(node)

    async def flush(self) -> None:
        async with self._sending:
            outgoing, self._outgoing = self._outgoing, {}
            batches = [(node, self._batch(node, messages)) for node, messages in outgoing.items()]
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(_SEND_SECONDS):
                    await self._context.store.broker.publish(batches)

    def _batch(self, node: str, messages: list[NodeMessage]) -> bytes:
        stream, number = self._sent.get(node) or (next(self._streams), 0)
        self._sent[node] = stream, number + 1
        leaving = self._lease.phase is Phase.LEAVING
        sent: list[Any] = without_repeats(messages)
        has_database = self._context.settings.has_database
        return _encode(Batch(self._node, stream, number + 1, sent, leaving, has_database))

    async def _keep_sending(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            await self.flush()

    async def _listen(self) -> None:
        loop, broker = asyncio.get_running_loop(), self._context.store.broker
        while True:
            with suppress(StoreError, TimeoutError, DecodeError):
                silence = asyncio.timeout(_SILENCE_SECONDS)
                async with silence, broker.subscribe(self._node) as next_message:
                    self.subscribed.set()
                    while True:
                        self._receive(read_batch(await next_message()))
                        silence.reschedule(loop.time() + _SILENCE_SECONDS)
            await asyncio.sleep(_RESUBSCRIBE_SECONDS)

    def _receive(self, batch: Batch[NodeMessage]) -> None:
        sender = batch.sender
        last = self._received.get(sender)
        if sender == self._node or (last and (batch.stream, batch.number) <= last):
            return
        self._received[sender] = batch.stream, batch.number
        if (last or (batch.stream, 0)) != (batch.stream, batch.number - 1):
            self._receiver.messages_lost(sender)
        if last is None:
            self._lease.meet(sender, batch.has_database)
        if last is None or batch.leaving:
            self._receiver.on_node_change(sender, batch.leaving)
        self._receiver.receive(sender, batch.messages)

    def _receive_own(self) -> None:
        messages, self._to_self = self._to_self, []
        self._receiver.receive(self._node, messages)
