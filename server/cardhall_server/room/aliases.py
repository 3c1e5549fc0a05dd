"""Rounds and steps without the players who have been deleted: no id, no name and no chat.

It works on stored bytes, so it serves both for what is shown and for what is stored again.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import astuple, replace

from cardhall_protocol.events import MatchOver
from cardhall_server.room.records import Pool, Round
from cardhall_server.room.serialization import decode_entry, decode_untyped_step, encode
from cardhall_server.room.summary import RoomSummary

DELETED_NAME = "Deleted player"

# By the id of a deleted player, what takes its place.
Aliases = Mapping[str, str]


class Deletion(NamedTuple):
    """In whatever began by `deleted_ms`, `alias` takes the place of the player's id."""

    alias: str
    deleted_ms: int


class _Seating(Struct, array_like=True):
    """The start of a stored step."""

    seq: int
    epoch: int
    at_ms: int
    players: tuple[str, ...]


_NAMES_PLAYERS = re.compile(rb"\.pool|round_over|match_over")
_read_seating = msgpack.Decoder(_Seating).decode


def aliases_in(deleted: Mapping[str, Deletion], began_ms: int) -> Aliases:
    """For a step, a round or a match that began then."""
    return {id: d.alias for id, d in deleted.items() if began_ms <= d.deleted_ms}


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
        records = decode_untyped_step(step).records
        players.update(*(record["players"] for record in _with_players(records)))
    return players


def round_without(deleted: Mapping[str, Deletion], round: Round) -> Round:
    aliases, over = aliases_in(deleted, round.pool.match_started_ms), round.over
    return replace(
        round,
        pool=pool_with(aliases, round.pool),
        over=over and replace(over, players=ids_with(aliases, over.players)),
        match_over=match_with(aliases, round.match_over),
    )


def last_match_without(deleted: Mapping[str, Deletion], summary: RoomSummary) -> MatchOver | None:
    return match_with(aliases_in(deleted, summary.last_match_started_ms), summary.last_match)


def entry_without(deleted: Mapping[str, Deletion], data: bytes, match_started_ms: int = 0) -> bytes:
    """A forfeit's entry doesn't say when its match began."""
    entry = decode_entry(data)
    if isinstance(entry, Round):
        return encode(round_without(deleted, entry))
    return encode((entry[0], match_with(aliases_in(deleted, match_started_ms), entry[1])))


def steps_without(
    deleted: Mapping[str, Deletion], steps: Iterable[bytes], match_started_ms: int | None = None
) -> Iterator[bytes]:
    """A deletion frees the player's seat, so one who sits in a later step has come anew.

    Deals and results go by `match_started_ms`: the one given, or else that of the latest pool.
    A game knows only seats, so its own events name nobody.
    """
    for data in steps:
        if not deleted:
            yield data
            continue
        seq, epoch, at_ms, players, records = astuple(decode_untyped_step(data))
        seated = aliases_in(deleted, at_ms)
        seats = [seat for seat, player in enumerate(players) if player in seated]
        kept = [r for r in records if not (r["t"] in ("chat", ".chat_key") and r["seat"] in seats)]
        for record in kept:
            if record["t"] == "player_joined" and record["player"] in seated:
                record |= {"player": seated[record["player"]], "name": DELETED_NAME}
            elif record["t"] == ".pool":
                match_started_ms = record.get("match_at_ms") or record["at_ms"]
        dealt = aliases_in(deleted, at_ms if match_started_ms is None else match_started_ms)
        for record in _with_players(kept):
            if "names" in record:
                record["names"] = names_with(dealt, record["players"], record["names"])
            record["players"] = ids_with(dealt, record["players"])
        yield encode([seq, epoch, at_ms, ids_with(seated, players), kept])


def pool_with(aliases: Aliases, pool: Pool) -> Pool:
    names = names_with(aliases, pool.players, pool.names)
    return replace(pool, players=ids_with(aliases, pool.players), names=names)


def match_with(aliases: Aliases, over: MatchOver | None) -> MatchOver | None:
    return over and replace(over, players=ids_with(aliases, over.players))


def ids_with(aliases: Aliases, players: Iterable[str]) -> tuple[str, ...]:
    return tuple(aliases.get(player, player) for player in players)


def _with_players(records: list[Any]) -> list[dict[str, Any]]:
    return [
        r for r in records if r["t"] in (".pool", "round_over", "match_over") and "players" in r
    ]


def names_with(aliases: Aliases, players: Iterable[str], names: Iterable[str]) -> tuple[str, ...]:
    pairs = zip(players, names, strict=True)
    return tuple(DELETED_NAME if player in aliases else name for player, name in pairs)
