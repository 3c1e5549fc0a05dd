"""What the archive has of one player, for that player's export."""

from msgspec import Struct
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


def rounds_and_chat(
    db: Connection, player: str, after: Position
) -> tuple[list[history.Round], list[ChatLine], Position | None]:
    """A page, and where the next begins."""
    parts, next = parts_of(db, digest_of(player), after)
    gone = deletions_among(db, [player])
    dealt: list[Round] = []
    chat: list[ChatLine] = []
    for part in parts:
        if not aliases.aliases_in(gone, part.started_ms):
            data, steps = part.unpack()
            if data and isinstance(round := decode_entry(data), Round):
                dealt += [round] * (player in round.pool.players)
            chat += _chat_of(player, part, steps)
    deleted = deletions_among(db, {each for round in dealt for each in round.pool.players})
    shown = [aliases.round_with(aliases.aliases_in(deleted, r.pool.at_ms), r) for r in dealt]
    return [round_for(player, round) for round in shown], chat, next


def _chat_of(player: str, part: Part, steps: list[bytes]) -> list[ChatLine]:
    return [
        ChatLine(part.room, part.round, step.at_ms, record["text"])
        for step in map(decode_untyped_step, [step for step in steps if b"chat" in step])
        for record in step.records
        if isinstance(record, dict) and record["t"] == "chat"
        if step.players[record["seat"]] == player
    ]
