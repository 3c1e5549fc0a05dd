"""What the archive has of one player, for that player's export."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from cardhall_protocol import history
from cardhall_server.players.archive import aliases
from cardhall_server.players.archive.parts import Part
from cardhall_server.players.archive.queries import Position, parts_of
from cardhall_server.players.deletions import deletions_among, digest_of
from cardhall_server.room.records import Round
from cardhall_server.room.serialization import decode_entry, decode_untyped_step
from cardhall_server.room.views import round_for


class ChatLine(Struct):
    """Something that a player said during a round."""

    room: str
    round: int
    at_ms: int
    text: str


class ExportPage(NamedTuple):
    """Some of a player's rounds and chat, and how many bytes were read to find them."""

    rounds: list[history.Round]
    chat: list[ChatLine]
    next: Position | None
    size: int


def rounds_and_chat(db: Connection, player: str, after: Position) -> ExportPage:
    parts, next = parts_of(db, digest_of(player), after)
    gone = deletions_among(db, [player])
    dealt: list[Round] = []
    chat: list[ChatLine] = []
    for part in parts:
        if not aliases.aliases_in(gone, part.match_started_ms):
            data, steps = part.unpack()
            round = decode_entry(data) if data else None
            if isinstance(round, Round) and player in round.pool.players:
                dealt.append(round)
            chat += _chat_of(player, part, steps)
    deleted = deletions_among(db, {each for round in dealt for each in round.pool.players})
    shown = [round_for(player, _unrevealed(aliases.round_without(deleted, r))) for r in dealt]
    return ExportPage(shown, chat, next, sum(part.size for part in parts))


def _unrevealed(round: Round) -> Round:
    """Only a replay shows others' cards, as it checks that no failover has undone the round."""
    over = round.over and replace(round.over, hands=None, secret=None, shuffles=())
    return replace(round, over=over)


def _chat_of(player: str, part: Part, steps: list[bytes]) -> list[ChatLine]:
    return [
        ChatLine(part.room, part.round, step.at_ms, record["text"])
        for step in map(decode_untyped_step, [step for step in steps if b"chat" in step])
        for record in step.records
        if isinstance(record, dict) and record["t"] == "chat"
        if step.players[record["seat"]] == player
    ]
