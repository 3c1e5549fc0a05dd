"""Which players have asked to be forgotten, and what stands for each in the others' history."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import Connection, select

from cardhall_server.players.schema import deletions

DELETED_NAME = "Deleted player"
# A deletion takes it alone, and whatever writes rounds shares it.
DELETIONS_LOCK = 3


class Deletion(NamedTuple):
    """In whatever began by `deleted_ms`, `alias` takes the place of the player's id."""

    alias: str
    deleted_ms: int


def digest_of(player: str) -> int:
    return int.from_bytes(blake2b(player.encode(), digest_size=8).digest(), signed=True)


def deletions_among(db: Connection, players: Iterable[str]) -> dict[str, Deletion]:
    by_digest = {digest_of(player): player for player in players}
    rows = db.execute(select(deletions).where(deletions.c.digest.in_(by_digest)))
    return {by_digest[row.digest]: Deletion(row.alias, row.deleted_ms) for row in rows}
