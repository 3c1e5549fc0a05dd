"""A round without the players who have been deleted: no id, no name and no chat.

It works on stored bytes, so it serves both for what is shown and for what is stored again.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cardhall_protocol.events import MatchOver
from cardhall_server.players.deletions import DELETED_NAME, Deletion
from cardhall_server.room.archive import Archive
from cardhall_server.room.records import Round
from cardhall_server.room.serialization import decode_entry, encode

# By the id of a deleted player, what takes its place.
Aliases = Mapping[str, str]


class _Seating(Struct, array_like=True):
    """The start of a stored step."""

    seq: int
    epoch: int
    at_ms: int
    players: tuple[str, ...]


_NAMES_PLAYERS = re.compile(rb"\.pool|round_over|match_over")
_read_seating = msgpack.Decoder(_Seating).decode


def aliases_in(deleted: Mapping[str, Deletion], match_started_ms: int) -> Aliases:
    """A deletion holds for all of each match that had begun."""
    return {id: d.alias for id, d in deleted.items() if match_started_ms <= d.deleted_ms}


def players_of_round(round: Round) -> set[str]:
    return {*round.pool.players, *(round.match_over.players if round.match_over else ())}


def players_of_entry(data: bytes) -> set[str]:
    if not data:
        return set()
    entry = decode_entry(data)
    return players_of_round(entry) if isinstance(entry, Round) else {*entry[1].players}


def players_of_steps(steps: Sequence[bytes]) -> set[str]:
    """One who has left has no seat in a step, but its deal and its results still name that one."""
    players = set().union(*{_read_seating(step).players for step in steps})
    for step in filter(_NAMES_PLAYERS.search, steps):
        _, _, _, _, records, *more = msgpack.decode(step)
        players.update(*(record["players"] for record in _with_players(records, more)))
    return players


def round_without(deleted: Mapping[str, Deletion], round: Round) -> Round:
    return round_with(aliases_in(deleted, round.pool.match_started_ms), round)


def last_match_without(deleted: Mapping[str, Deletion], archive: Archive) -> MatchOver | None:
    return match_with(aliases_in(deleted, archive.last_match_started_ms), archive.last_match)


def round_with(aliases: Aliases, round: Round) -> Round:
    pool, over = round.pool, round.over
    names = _names(aliases, pool.players, pool.names)
    return replace(
        round,
        pool=replace(pool, players=_ids(aliases, pool.players), names=names),
        over=over and replace(over, players=_ids(aliases, over.players)),
        match_over=match_with(aliases, round.match_over),
    )


def match_with(aliases: Aliases, over: MatchOver | None) -> MatchOver | None:
    return over and replace(over, players=_ids(aliases, over.players))


def entry_with(aliases: Aliases, data: bytes) -> bytes:
    entry = decode_entry(data)
    if isinstance(entry, Round):
        return encode(round_with(aliases, entry))
    return encode((entry[0], match_with(aliases, entry[1])))


def step_with(aliases: Aliases, data: bytes) -> bytes:
    """A game knows only seats, so its own events name nobody."""
    seq, epoch, at_ms, players, records, *more = msgpack.decode(data)
    seats = [seat for seat, player in enumerate(players) if player in aliases]
    kept = [r for r in records if not (r["t"] in ("chat", ".chat_key") and r["seat"] in seats)]
    for record in kept:
        if record["t"] == "player_joined" and record["player"] in aliases:
            record |= {"player": aliases[record["player"]], "name": DELETED_NAME}
    for record in _with_players(kept, more):
        if "names" in record:
            record["names"] = _names(aliases, record["players"], record["names"])
        record["players"] = _ids(aliases, record["players"])
    return encode([seq, epoch, at_ms, _ids(aliases, players), kept, *more])


def _with_players(records: list[Any], more: list[Any]) -> list[dict[str, Any]]:
    """`more` is what follows a step's records: its `match_over`, if it has one."""
    found = [record for record in records if record["t"] in (".pool", "round_over")]
    return [*found, more[0][1]] if more and more[0] else found


def _ids(aliases: Aliases, players: Iterable[str]) -> tuple[str, ...]:
    return tuple(aliases.get(player, player) for player in players)


def _names(aliases: Aliases, players: Iterable[str], names: Iterable[str]) -> tuple[str, ...]:
    pairs = zip(players, names, strict=True)
    return tuple(DELETED_NAME if player in aliases else name for player, name in pairs)
