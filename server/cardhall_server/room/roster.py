"""A room's state without the players who have been deleted, in memory or as a checkpoint."""

from collections.abc import Mapping

from msgspec import Raw, Struct, msgpack
from msgspec.structs import asdict, replace

from cardhall_protocol.events import MatchOver, RoundOver
from cardhall_server.room.aliases import (
    DELETED_NAME,
    Aliases,
    Deletion,
    ids_with,
    match_with,
    pool_with,
)
from cardhall_server.room.occupant import Occupant
from cardhall_server.room.records import Pool
from cardhall_server.room.serialization import encode
from cardhall_server.room.state import RoomState


class Roster(Struct, kw_only=True):
    """The fields of a `State` that name players, which can be read without the room's game.

    `kicked` is left out: like a ban, a kick outlasts a deletion.
    """

    opened_ms: int = 0
    creator: str
    reserved: tuple[str, ...]
    participants: tuple[str, ...]
    joined_ms: dict[str, int] = {}
    seats: list[Occupant | None]
    awaited: tuple[str, ...] = ()
    ready_left_ms: dict[str, int] = {}
    standings: dict[str, int] = {}
    match_players: tuple[str, ...] = ()
    match_names: dict[str, str] = {}
    pool: Pool | None = None
    last_round: RoundOver | None = None
    last_match: MatchOver | None = None


roster_of = msgpack.Decoder(Roster).decode
_read_fields = msgpack.Decoder(dict[str, Raw]).decode


def players_of_room(room: RoomState | Roster) -> set[str]:
    records = room.pool, room.last_round, room.last_match
    players = {room.creator, *room.participants, *(at.player for at in room.seats if at)}
    return players.union(*(record.players for record in records if record))


def aliases_for(deleted: Mapping[str, Deletion], room: RoomState | Roster) -> Aliases:
    """One who has come only since being deleted is a new player."""
    return {
        player: deletion.alias
        for player, deletion in deleted.items()
        if room.joined_ms.get(player, room.opened_ms) <= deletion.deleted_ms
    }


def use_aliases(aliases: Aliases, room: RoomState | Roster) -> None:
    for at in room.seats:
        if at and at.player in aliases:
            at.player, at.name, at.chat_keys = aliases[at.player], DELETED_NAME, ()
    room.creator = aliases.get(room.creator, room.creator)
    room.reserved = ids_with(aliases, room.reserved)
    room.participants = ids_with(aliases, room.participants)
    room.awaited = ids_with(aliases, room.awaited)
    room.match_players = ids_with(aliases, room.match_players)
    room.joined_ms, room.ready_left_ms, room.standings = (
        {aliases.get(player, player): value for player, value in by_player.items()}
        for by_player in (room.joined_ms, room.ready_left_ms, room.standings)
    )
    room.match_names = {
        aliases.get(player, player): DELETED_NAME if player in aliases else name
        for player, name in room.match_names.items()
    }
    last = room.last_round
    room.pool = room.pool and pool_with(aliases, room.pool)
    room.last_round = last and replace(last, players=ids_with(aliases, last.players))
    room.last_match = match_with(aliases, room.last_match)


def checkpoint_without(deleted: Mapping[str, Deletion], checkpoint: bytes) -> bytes:
    roster, fields = roster_of(checkpoint), _read_fields(checkpoint)
    if not (aliases := aliases_for(deleted, roster)):
        return checkpoint
    use_aliases(aliases, roster)
    return encode(fields | asdict(roster))
