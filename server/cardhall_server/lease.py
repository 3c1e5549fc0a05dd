"""A node's lease, and what it knows of the others'.

Leases decide only who should own a room. That no two nodes write one is the epoch's doing.
"""

from cardhall_server.store.base import PARTITIONS
from cardhall_server.world import World

LEASE_MS = 3000
BEAT_MS = 500
# A node stops trusting its rooms a little before the others may take them.
_TRUST_MS = LEASE_MS - BEAT_MS
_LATE_MS = 2 * BEAT_MS
# Ends the name on the lease of a node that owns no more rooms, but still has sockets.
_LEAVING = "!"


class Lease:
    def __init__(self, world: World, place: str) -> None:
        """`place` is what no two running nodes can share, ending in `/` and a worker's number."""
        self._world = world
        self._place = f"{place}/"
        self.node = f"{self._place}{world.random.randbytes(6).hex()}"
        self.alive: list[str] = []  # the nodes that may own rooms
        self.leaving: list[str] = []
        self.given_up = False
        self._name = self.node
        # It rises with each lapse. What was loaded in an earlier term may since have been taken.
        self.term = 0
        self._renewed_ms: int | None = None
        self._lenient_until_ms = 0

    @property
    def share(self) -> range:
        """The partitions that this node looks after."""
        if self.node not in self.alive:
            return range(0)
        return range(self.alive.index(self.node), PARTITIONS, len(self.alive))

    @property
    def alone(self) -> bool:
        return self.alive == [self.node] and not self.leaving

    def holds(self, now_ms: int) -> bool:
        renewed_ms = self._renewed_ms
        return renewed_ms is not None and now_ms - renewed_ms < _TRUST_MS and not self.given_up

    def late(self, now_ms: int) -> bool:
        """The store or this process has just stalled, so moves may be stuck on their way."""
        return self._renewed_ms is None or now_ms - self._renewed_ms > _LATE_MS

    async def renew(self) -> None:
        world = self._world
        began_ms = world.now_ms()
        unbroken, alive = await world.store.switchboard.renew(self._name, LEASE_MS)
        now_ms = world.now_ms()
        if self._renewed_ms is None:
            # An earlier process in this place is dead, whatever its lease says.
            for node in [n for n in alive if n.startswith(self._place) and n != self.node]:
                await world.store.switchboard.release(node)
                alive.remove(node)
        elif not unbroken or now_ms - self._renewed_ms > LEASE_MS / 2:
            # It may be the store that was away, or forgot. Then the others need time to renew too.
            self._lenient_until_ms = now_ms + LEASE_MS - BEAT_MS
            self.term += not (unbroken and self.holds(now_ms))
        self._renewed_ms = began_ms
        self.leaving = [name.removesuffix(_LEAVING) for name in alive if name.endswith(_LEAVING)]
        forgiven = self.alive if now_ms < self._lenient_until_ms else ()
        named = {name.removesuffix(_LEAVING) for name in (*alive, *forgiven)}
        self.alive = sorted(named.difference(self.leaving))

    async def step_down(self) -> None:
        """Let the others take this node's rooms."""
        self._name = self.node + _LEAVING
        await self.renew()
        await self._world.store.switchboard.release(self.node)

    async def release(self) -> None:
        await self._world.store.switchboard.release(self._name)

    def note_leaving(self, node: str) -> None:
        self.alive = [other for other in self.alive if other != node]
        self.leaving.append(node)
