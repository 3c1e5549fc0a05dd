"""Seekers' ratings, which a `seek` waits for only briefly."""

import asyncio

from cardhall_protocol.players import Rating
from cardhall_server.database.database import Database
from cardhall_server.matches.queries import ratings_of
from cardhall_server.runtime.context import NodeContext

NEW_RATING = 0.0
_WAIT_SECONDS = 0.5
_MOST_IN_A_QUERY = 200


class RatingReader:
    """Has one query under way at a time, for all who asked while the last one ran."""

    def __init__(self, context: NodeContext, database: Database) -> None:
        self._context, self._database = context, database
        self._turn = asyncio.Lock()
        self._next: dict[str, tuple[list[str], asyncio.Task[dict[str, Rating]]]] = {}

    async def rating_of(self, game: str, player: str) -> float:
        """A new player's, if the database is away or slow."""
        if game not in self._next or len(self._next[game][0]) == _MOST_IN_A_QUERY:
            players: list[str] = []
            self._next[game] = players, self._context.spawn(self._read(game, players))
        players, query = self._next[game]
        players.append(player)
        await asyncio.wait([query], timeout=_WAIT_SECONDS)
        found = query.result() if query.done() and not query.exception() else {}
        return found[player].rating if player in found else NEW_RATING

    async def _read(self, game: str, players: list[str]) -> dict[str, Rating]:
        try:
            await asyncio.wait_for(self._turn.acquire(), _WAIT_SECONDS)
        except TimeoutError:
            return {}
        finally:
            if game in self._next and self._next[game][0] is players:
                del self._next[game]
        try:
            return await self._database.read(ratings_of, game, players)
        finally:
            self._turn.release()
