"""Matchmaking by rating, as the dispatcher sees it: `seek`, `unseek` and the end of a socket."""

import asyncio
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from cardhall_protocol.commands import Seek
from cardhall_protocol.errors import unavailable
from cardhall_server.cluster.router import RoomRouter
from cardhall_server.database.database import Database
from cardhall_server.matchmaking.arrivals import Arrivals
from cardhall_server.matchmaking.matcher import PASS_MS, Matcher
from cardhall_server.matchmaking.ratings import RatingReader
from cardhall_server.matchmaking.seekers import Seeker, Seekers
from cardhall_server.matchmaking.tickets import Ticket, Wish, read_ticket
from cardhall_server.matchmaking.wishes import read_wish
from cardhall_server.runtime.client import Client
from cardhall_server.runtime.lease import Phase


class Matchmaker:
    """One node's part in matchmaking. With no seekers it does nothing."""

    def __init__(self, router: RoomRouter, database: Database) -> None:
        self._context, self._lease = router.context, router.registry.lease
        self._ratings = RatingReader(self._context, database)
        self._seekers = Seekers(self._context, self._on_stored)
        self._arrivals = Arrivals(self._context, router.registry, self._seekers)
        self._matcher = Matcher(router)
        # By queue, the seekers here who wait in it, or lately did.
        self._queues: dict[str, dict[str, None]] = {}
        router.on_tickets_taken = self._seekers.check_soon
        router.on_player_deleted = self._end_search

    async def seek(self, client: Client, seek: Seek, admit: Callable[[], Awaitable[None]]) -> None:
        """`admit` may refuse a new ticket. It is not asked about one that is sought again."""
        wish = read_wish(seek)
        self._check_not_stalled(client)
        rating = await self._ratings.rating_of(wish.game, client.player)
        old, asked_ms = await self._latest(client.player)
        ticket = Ticket(client.player, self._lease.node, asked_ms, wish, rating, asked_ms)
        old = await self._arrivals.settled(old, wish) if old else None
        if old and old.wish == wish:
            ticket = replace(old, node=ticket.node, asked_ms=asked_ms)
        else:
            await admit()
            ticket = ticket.after(old) if old else ticket
        self._check_not_stalled(client)
        await self._store(client, ticket)

    async def unseek(self, client: Client) -> None:
        """Ends the player's ticket, whichever socket has it."""
        old, asked_ms = await self._latest(client.player)
        if old and not client.closed:
            await self._store(
                client, replace(old.ended(), node=self._lease.node, asked_ms=asked_ms)
            )

    def disconnect(self, client: Client) -> None:
        seeker = self._seekers.get(client.player)
        if not seeker or seeker.client is not client:
            return
        if self._lease.phase is Phase.SERVING:
            self._seekers.change(seeker, seeker.ticket.ended())
        else:
            # No pass takes the tickets of a node that has left, and its players keep their places.
            self._seekers.forget(seeker)

    def _end_search(self, player: str) -> None:
        if seeker := self._seekers.get(player):
            self._seekers.change(seeker, seeker.ticket.ended())

    def _check_not_stalled(self, client: Client) -> None:
        """A `seek` that was held up would take the ticket from the socket that came after."""
        if client.closed or not self._lease.holds(self._context.now_ms()):
            raise unavailable()

    async def _latest(self, player: str) -> tuple[Ticket | None, int]:
        """The player's ticket, and a time that is later than its own whatever the clocks say."""
        (stored,) = await self._context.store.tickets.renew([player])
        old, here = read_ticket(stored) if stored else None, self._seekers.get(player)
        if here and not (old and old.replaces(here.ticket)):
            old = here.ticket
        return old, max(self._context.now_ms(), old.asked_ms + 1 if old else 0)

    async def _store(self, client: Client, ticket: Ticket) -> None:
        seeker = self._seekers.add(client, ticket)
        try:
            await seeker.settled.wait()
        finally:
            seeker.answered = True

    def _on_stored(self, seeker: Seeker) -> None:
        ticket, wish = seeker.ticket, seeker.ticket.wish
        assert wish is not None
        if ticket.table:
            return self._arrivals.follow(seeker, wish, ticket.table)
        if wish.queue not in self._queues:
            self._queues[wish.queue] = {}
            self._context.spawn(self._keep_matching(wish))
        self._queues[wish.queue][ticket.player] = None
        return None

    async def _keep_matching(self, wish: Wish) -> None:
        """A node passes over only the queues in which seekers of its own wait."""
        try:
            while True:
                # Uneven, so that the nodes get like shares of the turns, and so of the rooms.
                await asyncio.sleep(PASS_MS / 1000 * self._context.random.uniform(0.5, 1))
                if not self._has_waiting(wish.queue):
                    break
                await self._matcher.take_turn(wish)
        finally:
            del self._queues[wish.queue]

    def _has_waiting(self, queue: str) -> bool:
        players = self._queues[queue]
        for player in [*players]:
            seeker = self._seekers.get(player)
            wish = seeker.ticket.wish if seeker and not seeker.ticket.table else None
            if not (wish and wish.queue == queue):
                del players[player]
        return bool(players)
