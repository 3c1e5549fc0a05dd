"""A node's lease, and what it knows of the others'.

Leases decide only who should own a room. The epoch is what keeps two nodes from writing one.
"""

import asyncio
from enum import Enum, auto

from cardhall_server.runtime.context import NodeContext
from cardhall_server.store.base import LEAVING, PARTITIONS, Broker, StoreError
from cardhall_server.telemetry.logs import log

LEASE_MS = 3000
HEARTBEAT_MS = 500
# A node stops trusting its rooms a little before the others may take them.
_TRUST_MS = LEASE_MS - HEARTBEAT_MS
_LATE_MS = 2 * HEARTBEAT_MS
# A node with no database queues rounds and matches for so long after it last saw one that has.
_DATABASE_AWAITED_MS = 3600 * 1000
# Ends each node's name. Change it when nodes can't work with those of the last release.
VERSION = "v4"


async def check_versions(broker: Broker) -> None:
    """Raises `StoreError` if a node of another version runs, and not if one was just killed."""
    if await _node_of_another_version(broker):
        await asyncio.sleep(LEASE_MS / 1000)
        if other := await _node_of_another_version(broker):
            raise StoreError(
                f"the node {other} is of another release, which this one can't work with. "
                "Stop all nodes, and then start the new ones."
            )


async def _node_of_another_version(broker: Broker) -> str | None:
    nodes = (name.removesuffix(LEAVING) for name in await broker.nodes())
    return next((node for node in nodes if not node.endswith(VERSION)), None)


class Phase(Enum):
    """How far a node is with draining. It goes through these in order."""

    SERVING = auto()
    FINISHING = auto()  # its rooms take no more commands, and their last steps are being committed
    LEAVING = auto()  # the other nodes may take its rooms, and it only relays for its sockets


class Lease:
    """This node's right to own rooms, which it renews at each heartbeat."""

    def __init__(self, context: NodeContext, place: str) -> None:
        """`place` is what no two running nodes can share, such as `HOST/ADDRESS:PORT/WORKER`."""
        self._context = context
        self._place = f"{place}/"
        self.node = f"{self._place}{context.random.randbytes(6).hex()}{VERSION}"
        self.phase = Phase.SERVING
        self.alive: list[str] = []  # the nodes that may own rooms
        self.leaving: list[str] = []
        # It rises with each lapse. What was loaded in an earlier term may since have been taken.
        self.term = 0
        self.trusted_until_ms = 0
        # Whether finished rounds and matches are to wait in the store for a database.
        self.feeds_database = context.settings.has_database
        context.store.retention.await_archive(self.feeds_database)
        self._has_database: dict[str, bool] = {}  # by node, of the others that were heard from
        self._database_seen_ms = 0
        self._renewed_ms: int | None = None
        self._lenient_until_ms = 0

    @property
    def name(self) -> str:
        """What the store knows the lease by."""
        return self.node + LEAVING if self.phase is Phase.LEAVING else self.node

    @property
    def share(self) -> range:
        """The partitions that this node looks after."""
        return self._share_among(self.alive)

    @property
    def database_share(self) -> range:
        """The partitions that this node archives. A node with no database can take none."""
        return self._share_among([n for n in self.alive if self._has_database.get(n, True)])

    @property
    def leads(self) -> bool:
        """Whether this is the node for work in the database that one is enough for.

        For a moment, two may be.
        """
        return 0 in self.database_share

    @property
    def alone(self) -> bool:
        return self.alive == [self.node] and not self.leaving

    def holds(self, now_ms: int) -> bool:
        return now_ms < self.trusted_until_ms

    def late(self, now_ms: int) -> bool:
        """The store or this process has just stalled, so moves may be stuck on their way."""
        return not self.holds(now_ms + _TRUST_MS - _LATE_MS)

    def meet(self, node: str, has_database: bool) -> None:
        """Another node has been heard from for the first time."""
        self._has_database[node] = has_database
        self._look_for_database()

    def forget(self, node: str) -> None:
        del self._has_database[node]

    async def renew(self) -> None:
        context = self._context
        began_ms = context.now_ms()
        unbroken, alive = await context.store.broker.renew(self.name, LEASE_MS)
        now_ms = context.now_ms()
        if self._renewed_ms is None:
            # An earlier process in this place is dead, whatever its lease says.
            for node in [n for n in alive if n.startswith(self._place) and n != self.node]:
                await context.store.broker.release(node)
                alive.remove(node)
        elif not unbroken or now_ms - self._renewed_ms > LEASE_MS / 2:
            # It may be the store that was away, or forgot. Then the others need time to renew too.
            self._lenient_until_ms = now_ms + LEASE_MS - HEARTBEAT_MS
            self.term += not (unbroken and self.holds(now_ms))
        self._renewed_ms = began_ms
        if self.phase is Phase.SERVING:
            self.trusted_until_ms = began_ms + _TRUST_MS
        self.leaving = [name.removesuffix(LEAVING) for name in alive if name.endswith(LEAVING)]
        forgiven = self.alive if now_ms < self._lenient_until_ms else ()
        named = {name.removesuffix(LEAVING) for name in (*alive, *forgiven)}
        self.alive = sorted(named.difference(self.leaving))
        self._look_for_database()

    def _share_among(self, nodes: list[str]) -> range:
        if self.node not in nodes:
            return range(0)
        return range(nodes.index(self.node), PARTITIONS, len(nodes))

    def _look_for_database(self) -> None:
        context, now_ms = self._context, self._context.now_ms()
        if context.settings.has_database:
            return
        if any(self._has_database.values()):
            self._database_seen_ms = now_ms
        seen_ms = self._database_seen_ms
        is_awaited = bool(seen_ms) and now_ms < seen_ms + _DATABASE_AWAITED_MS
        if is_awaited != self.feeds_database:
            self.feeds_database = is_awaited
            context.store.retention.await_archive(is_awaited)
            if is_awaited:
                advice = "Other nodes have a --database. Give this one the same."
                log.warning("database_missing", extra={"advice": advice})
