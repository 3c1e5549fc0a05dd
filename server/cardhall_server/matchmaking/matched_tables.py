"""A matched table until its first deal: telling its seekers, and requeuing them after a no-show."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from cardhall_protocol.errors import Refused
from cardhall_protocol.messages import Matched
from cardhall_server.matchmaking.criteria import template_of
from cardhall_server.matchmaking.seekers import Seeker, Seekers
from cardhall_server.matchmaking.tickets import Criteria, Table, Ticket
from cardhall_server.room import serialization
from cardhall_server.room.rules import no_show
from cardhall_server.room.state import RoomState
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.registry import RoomRegistry
from cardhall_server.store.base import StoreError

_LOOK_SECONDS = 0.5
# One who was told of a table for less long than this is not to blame for missing it.
_FAIR_MS = no_show.WAIT_MS * 3 // 4
# A table that has waited this long will most likely never be dealt.
_DOUBTFUL_MS = 3000
# A no-show waits so long after its table's time is up. It doubles with each one in a row.
_FIRST_HOLD_MS, _LONGEST_HOLD_MS = 10_000, 600_000


class MatchedTables:
    """Follows the tables of this node's seekers. The 20 seconds are kept by each room's owner."""

    def __init__(self, context: NodeContext, registry: RoomRegistry, seekers: Seekers) -> None:
        self._context, self._registry, self._seekers = context, registry, seekers
        # By table, its seekers here, and when each was told of it.
        self._tables: dict[Table, dict[Seeker, int | None]] = {}

    def follow(self, seeker: Seeker, criteria: Criteria, table: Table) -> None:
        if table not in self._tables:
            self._tables[table] = {}
            self._context.spawn(self._follow(criteria, table))
        self._tables[table].setdefault(seeker, None)

    async def settled(self, ticket: Ticket, sought: Criteria) -> Ticket:
        """A player's last ticket, given what has become of its table, as the player seeks again.

        No-shows are counted here, so it doesn't matter how or on which node that ticket ended.
        """
        if not ticket.given:
            return ticket
        criteria, table = ticket.given
        state = await self._look(self._likely_code(criteria, table), table)
        is_open = no_show.is_waiting(state) if state else self._is_recent(table)
        if is_open and criteria == sought:
            return replace(ticket, criteria=criteria, table=table, left=None)
        ended = replace(ticket.ended(), left=None)
        if not (state or is_open):
            return ended
        if state and state.round.pool:
            return _dealt_in(ticket)
        if state and not is_open and ticket.player in state.seats.connected():
            return self._let_down(ticket) if ticket.criteria else ended
        hold_ms = min(_FIRST_HOLD_MS * 2**ticket.no_shows, _LONGEST_HOLD_MS)
        held_ms = table.formed_ms + no_show.WAIT_MS + hold_ms
        return replace(ended, no_shows=ticket.no_shows + 1, held_ms=held_ms)

    async def _follow(self, criteria: Criteria, table: Table) -> None:
        term, code, has_begun = self._registry.lease.term, "", False
        came: Collection[str] = ()
        try:
            while self._seekers_of(table):
                with suppress(StoreError, Refused):
                    state = await (self._look(code, table) if code else self._find(criteria, table))
                    if not state:
                        break
                    code = state.code
                    came, has_begun = state.seats.connected(), state.round.pool is not None
                    if not no_show.is_waiting(state):
                        break
                    self._tell(table, code)
                    self._note_those_who_wait(table, came)
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            told = self._seekers_of(table)
            del self._tables[table]
        # If this node has been out of touch with the store, its sockets had no way to come.
        was_in_touch, fair_ms = self._registry.lease.term == term, self._context.now_ms() - _FAIR_MS
        for seeker, told_ms in told.items():
            could_come = was_in_touch and told_ms is not None and told_ms <= fair_ms
            ticket = seeker.ticket
            if has_begun:
                ticket = _dealt_in(ticket)
            elif ticket.player in came:
                ticket = self._let_down(ticket)
            else:
                ticket = ticket.ended() if could_come else ticket.without_table()
            self._seekers.change(seeker, ticket)

    def _let_down(self, ticket: Ticket) -> Ticket:
        return replace(ticket.without_table(), came_ms=self._context.now_ms())

    def _note_those_who_wait(self, table: Table, came: Collection[str]) -> None:
        now_ms = self._context.now_ms()
        for seeker in self._tables[table] if now_ms - table.formed_ms >= _DOUBTFUL_MS else ():
            if seeker.ticket.player in came and not seeker.ticket.came_ms:
                self._seekers.change(seeker, replace(seeker.ticket, came_ms=now_ms))

    def _tell(self, table: Table, code: str) -> None:
        for seeker, told_ms in self._seekers_of(table).items():
            if told_ms is None and seeker.answered:
                self._tables[table][seeker] = self._context.now_ms()
                seeker.client.send(seeker.client.codec.encode(Matched(room=code)), True)

    def _seekers_of(self, table: Table) -> dict[Seeker, int | None]:
        self._tables[table] = {
            seeker: told_ms
            for seeker, told_ms in self._tables[table].items()
            if self._seekers.has(seeker) and seeker.ticket.table == table
        }
        return self._tables[table]

    async def _find(self, criteria: Criteria, table: Table) -> RoomState | None:
        """The node that formed the table may have died before it made the room."""
        state = await self._look(self._likely_code(criteria, table), table)
        if state or not self._is_recent(table):
            return state
        return await self._look(
            await self._registry.create(template_of(criteria, table), ""), table
        )

    def _likely_code(self, criteria: Criteria, table: Table) -> str:
        return self._registry.code_of(template_of(criteria, table), "")

    def _is_recent(self, table: Table) -> bool:
        return self._context.now_ms() - table.formed_ms < no_show.WAIT_MS

    async def _look(self, code: str, table: Table) -> RoomState | None:
        """From the store, which has only what is committed."""
        stored = await self._context.store.journal.peek(code)
        with suppress(serialization.MissingGame):  # another room may have the code
            state = serialization.restore(*stored) if stored else None
            return state if state and state.reserved == table.players else None
        return None


def _dealt_in(ticket: Ticket) -> Ticket:
    return replace(ticket.ended(), left=None, no_shows=0)
