"""Passes over the queues: each reads the tickets, forms tables, and takes the tickets for them."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from cardhall_server.cluster.messages import TicketsTaken
from cardhall_server.cluster.router import RoomRouter
from cardhall_server.matchmaking.criteria import kind_of, template_of
from cardhall_server.matchmaking.queue import Queue
from cardhall_server.matchmaking.seekers import Seekers
from cardhall_server.matchmaking.tickets import Criteria, Table, Ticket, read_ticket
from cardhall_server.store.base import StoreError

PASS_MS = 250
# These two bound the work that is done without a break.
_PAGE, _TABLES_AT_ONCE = 100, 16
# A queue stays long only if it is full of parties that can't be seated.
_REST_MS_A_PAGE = 10


class QueuePasses:
    """Makes this node's share of the passes. Two at once waste work, but seat nobody twice."""

    def __init__(self, router: RoomRouter, seekers: Seekers) -> None:
        self._context, self._registry, self._bus = router.context, router.registry, router.bus
        self._tickets = router.context.store.tickets
        self._seekers = seekers
        # By queue, the seekers here who wait in it, or lately did.
        self._waiting: dict[str, dict[str, None]] = {}

    def add_waiting(self, criteria: Criteria, player: str) -> None:
        """A node passes over only the queues in which seekers of its own wait."""
        if criteria.queue not in self._waiting:
            self._waiting[criteria.queue] = {}
            self._context.spawn(self._keep_passing(criteria))
        self._waiting[criteria.queue][player] = None

    async def take_turn(self, criteria: Criteria) -> None:
        """Pass over the queue, unless some node has just done so."""
        with suppress(StoreError):
            may_own = self._registry.lease.holds(self._context.now_ms())
            if may_own and await self._tickets.take_turn(criteria.queue, PASS_MS // 2, False):
                await self._pass(criteria)

    async def _keep_passing(self, criteria: Criteria) -> None:
        try:
            while True:
                # Uneven, so that the nodes get like shares of the turns, and so of the rooms.
                await asyncio.sleep(PASS_MS / 1000 * self._context.random.uniform(0.5, 1))
                if not self._has_waiting(criteria.queue):
                    break
                await self.take_turn(criteria)
        finally:
            del self._waiting[criteria.queue]

    def _has_waiting(self, queue: str) -> bool:
        players = self._waiting[queue]
        for player in [*players]:
            seeker = self._seekers.get(player)
            criteria = seeker.ticket.criteria if seeker and not seeker.ticket.table else None
            if not (criteria and criteria.queue == queue):
                del players[player]
        return bool(players)

    async def _pass(self, criteria: Criteria) -> None:
        queue, after, rest_ms = Queue(kind_of(criteria).sides), (0, ""), PASS_MS
        read: dict[str, tuple[Ticket, bytes]] = {}
        while page := await self._tickets.page(criteria.queue, after, _PAGE):
            alive, fresh, now_ms = set(self._registry.lease.alive), [], self._context.now_ms()
            for stored in page:
                ticket = read_ticket(stored)
                # One who seeks anew during a pass may come up twice.
                if ticket.node in alive and ticket.held_ms <= now_ms and ticket.player not in read:
                    read[ticket.player] = ticket, stored
                    fresh.append(ticket)
            queue.add(fresh)
            tables = queue.form_tables(now_ms)
            for first in range(0, len(tables), _TABLES_AT_ONCE):
                await self._open(criteria, tables[first : first + _TABLES_AT_ONCE], read)
            if len(page) < _PAGE:
                break
            after = ticket.since_ms, ticket.player
            rest_ms += 0 if tables else _REST_MS_A_PAGE
            await self._tickets.take_turn(criteria.queue, rest_ms, True)
            await asyncio.sleep(0)

    async def _open(
        self,
        criteria: Criteria,
        seatings: list[tuple[str, ...]],
        read: dict[str, tuple[Ticket, bytes]],
    ) -> None:
        """Once the tickets are taken, the seekers' own nodes finish whatever this one doesn't."""
        context = self._context
        tables = [
            Table(context.random.randbytes(12).hex(), each, context.now_ms(), _parties(each, read))
            for each in seatings
        ]
        groups = [
            [
                replace(ticket, table=table).in_place_of(stored)
                for ticket, stored in map(read.__getitem__, filter(None, table.players))
            ]
            for table in tables
        ]
        taken = await self._tickets.swap(groups)
        tables = [table for table, is_taken in zip(tables, taken, strict=True) if is_taken]
        context.metrics.matched_tables += len(tables)
        rooms = [context.spawn(self._registry.create(template_of(criteria, t), "")) for t in tables]
        if rooms:
            await asyncio.wait(rooms)
        by_node = defaultdict(list)
        for player in (player for table in tables for player in table.players if player):
            by_node[read[player][0].node].append(player)
        for node, players in by_node.items():
            self._bus.send(node, TicketsTaken(players))


def _parties(
    players: tuple[str, ...], read: dict[str, tuple[Ticket, bytes]]
) -> tuple[tuple[int, ...], ...]:
    seats = defaultdict(list)
    for seat, player in enumerate(players):
        if player and (criteria := read[player][0].criteria) and criteria.party_size > 1:
            seats[criteria.party].append(seat)
    return tuple(map(tuple, seats.values()))
