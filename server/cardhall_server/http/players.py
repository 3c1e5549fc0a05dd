"""The routes of players, their matches and leaderboards."""

from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.fields import bad
from cardhall_server.players.matches.queries import stored_match
from cardhall_server.room.finished import FinishedMatch
from cardhall_server.room.views import may_read, not_yours


async def open_match(caller: HttpCaller, id: str) -> FinishedMatch:
    """The match, if the caller may read it. The admin is not identified as a player."""
    database = caller.database
    if not caller.is_admin:
        caller.identify()
    room, dash, rest = id.partition("-")
    match = await database.read(stored_match, f"{room.upper()}{dash}{rest.lower()}")
    if match is None:
        raise bad(f"There is no match {id[:60]!r}. One shows a moment after its end.", "not_found")
    if not (caller.is_admin or may_read(caller.player, match.private, match.over.players)):
        caller.require_player()
        raise not_yours()
    return match
