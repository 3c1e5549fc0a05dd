"""Finding the rooms of which the database knows more than the store does.

That is so after an old backup is restored, or when a node dies just as Redis loses its last writes.
Such a room would play again a round whose cards are out, and end a match twice.
"""

import asyncio
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from cardhall_server.database.database import Database
from cardhall_server.database.round_parts import RoomId
from cardhall_server.database.tables import matches, rooms
from cardhall_server.room.room import Room
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.registry import RoomRegistry
from cardhall_server.runtime.repeating import repeat

_ROOMS_AT_ONCE = 200


class _Loaded(NamedTuple):
    """How many rounds and matches a room had finished when it was loaded, and when that was."""

    rounds: int
    matches: int
    at_ms: int


class RewindCheck:
    """Closes each such room that this node loads. Play doesn't wait for the check."""

    def __init__(self, context: NodeContext, registry: RoomRegistry, database: Database) -> None:
        self._registry, self._database = registry, database
        self._loaded: dict[RoomId, _Loaded] = {}
        self._has_work = asyncio.Event()
        registry.on_load = self._add
        context.spawn(repeat(self._check_some, "rewind_check_failed"))

    def _add(self, room: Room) -> None:
        state = room.state
        finished = state.round.finished, state.match.finished
        # The earliest load counts, as the room may have played on while the database was away.
        self._loaded.setdefault(
            RoomId(state.code, state.opened_ms), _Loaded(*finished, room.now_ms)
        )
        self._has_work.set()

    async def _check_some(self) -> None:
        await self._has_work.wait()
        some = dict(islice(self._loaded.items(), _ROOMS_AT_ONCE))
        for id in await self._database.read(_rewound_among, some):
            if room := self._registry.rooms.get(id.room):
                room.close_as_lost()
        for id in some:
            del self._loaded[id]
        if not self._loaded:
            self._has_work.clear()


def _rewound_among(db: Connection, loaded: dict[RoomId, _Loaded]) -> set[RoomId]:
    """What ended after a room was loaded is that room's own play, and doesn't count."""
    codes, rewound = [id.room for id in loaded], set()
    archived = select(rooms.c.room, rooms.c.opened_ms, rooms.c.rounds, rooms.c.ended_ms)
    for row in db.execute(archived.where(rooms.c.room.in_(codes))):
        room = loaded.get(id := RoomId(row.room, row.opened_ms))
        if room and row.rounds > room.rounds and row.ended_ms < room.at_ms:
            rewound.add(id)
    of_room = matches.c.room, matches.c.opened_ms
    recorded = select(*of_room, func.max(matches.c.match), func.max(matches.c.ended_ms))
    for code, opened_ms, match, ended_ms in db.execute(
        recorded.where(matches.c.room.in_(codes)).group_by(*of_room)
    ):
        room = loaded.get(id := RoomId(code, opened_ms))
        if room and match > room.matches and ended_ms < room.at_ms:
            rewound.add(id)
    return rewound
