"""Which of a room's steps go into the archive next, and in which parts."""

from typing import NamedTuple

from cardhall_server.archive.writing import NewRounds
from cardhall_server.database.round_parts import PART_STEPS, Part
from cardhall_server.room.aliases import players_of_round
from cardhall_server.room.records import Round
from cardhall_server.room.serialization import decode_entry, encode
from cardhall_server.room.summary import summary_of
from cardhall_server.store.base import Archived, Unarchived

# Of one room at a time.
MOST_ENTRIES = 50


class Plan(NamedTuple):
    """Parts that are yet to be packed, the entry of each, and what the store may then drop."""

    new: NewRounds
    entries: list[bytes]
    archived: Archived


def plan_for(room: Unarchived, last_steps: list[bytes], now_ms: int) -> Plan:
    """`last_steps` follow the checkpoint, and are needed only if the room is retired."""
    summary = summary_of(room.checkpoint, last_steps)
    whole = room.retired and len(room.entries) < MOST_ENTRIES
    entries = [entry.data for entry in room.entries]
    if whole and (unfinished := summary.unfinished) and unfinished.last_seq > room.archived_seq:
        entries.append(encode(unfinished))
    new, own_entries = NewRounds(summary, [], {*summary.participants}), []
    number, seq = room.archived_round, room.archived_seq
    for data in entries:
        entry = decode_entry(data)
        if isinstance(entry, Round):
            number, first, seq = entry.pool.round, entry.first_seq, entry.last_seq
            match_started_ms = entry.pool.match_started_ms
            ended_ms = entry.ended_ms or entry.pool.at_ms
            new.players.update(players_of_round(entry))
        else:
            # A forfeit between rounds makes the last round longer.
            last, over = entry
            first = seq + 1 if number == over.last_round else last
            number, seq = over.last_round, last
            is_last = over == summary.last_match
            match_started_ms, ended_ms = summary.last_match_started_ms if is_last else 0, now_ms
            new.players.update(over.players)
        if seq > summary.seq:  # a room may have closed with no checkpoint
            summary.seq = seq
        for start in range(first, seq + 1, PART_STEPS):
            new.parts.append(
                Part(
                    room=room.code,
                    opened_ms=summary.opened_ms,
                    round=number,
                    first_seq=start,
                    last_seq=min(start + PART_STEPS - 1, seq),
                    epoch=room.epoch,
                    match_started_ms=match_started_ms,
                    ended_ms=ended_ms,
                )
            )
            own_entries.append(data if start == first else b"")
    new.players.discard("")
    return Plan(new, own_entries, Archived(room, number, seq, now_ms, whole))
