"""Passes over the queues: each reads the tickets, forms tables, and takes the tickets for them."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from cardhall_server.cluster.messages import TicketsTaken
from cardhall_server.cluster.router import RoomRouter
from cardhall_server.matchmaking.forming import Queue
from cardhall_server.matchmaking.tickets import Table, Ticket, Wish, read_ticket
from cardhall_server.matchmaking.wishes import kind_of, template_of
from cardhall_server.store.base import StoreError

PASS_MS = 250
# These two bound the work that is done without a break.
_PAGE, _TABLES_AT_ONCE = 100, 16
# A queue stays long only if it is full of parties that can't be seated.
_REST_MS_A_PAGE = 10


class Matcher:
    """Makes this node's share of the passes. Two at once waste work, but seat nobody twice."""

    def __init__(self, router: RoomRouter) -> None:
        self._context, self._registry, self._bus = router.context, router.registry, router.bus
        self._tickets = router.context.store.tickets

    async def take_turn(self, wish: Wish) -> None:
        """Pass over the queue, unless some node has just done so."""
        with suppress(StoreError):
            may_own = self._registry.lease.holds(self._context.now_ms())
            if may_own and await self._tickets.take_turn(wish.queue, PASS_MS // 2, False):
                await self._pass(wish)

    async def _pass(self, wish: Wish) -> None:
        queue, after, rest_ms = Queue(kind_of(wish).sides), (0, ""), PASS_MS
        read: dict[str, tuple[Ticket, bytes]] = {}
        while page := await self._tickets.page(wish.queue, after, _PAGE):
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
                await self._open(wish, tables[first : first + _TABLES_AT_ONCE], read)
            if len(page) < _PAGE:
                break
            after, rest_ms = (
                (ticket.since_ms, ticket.player),
                rest_ms + _REST_MS_A_PAGE * (not tables),
            )
            await self._tickets.take_turn(wish.queue, rest_ms, True)
            await asyncio.sleep(0)

    async def _open(
        self, wish: Wish, seatings: list[tuple[str, ...]], read: dict[str, tuple[Ticket, bytes]]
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
        rooms = [context.spawn(self._registry.create(template_of(wish, t), "")) for t in tables]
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
        if player and (wish := read[player][0].wish) and wish.party_size > 1:
            seats[wish.party].append(seat)
    return tuple(map(tuple, seats.values()))
