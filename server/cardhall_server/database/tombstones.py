"""The tombstones of players who have asked to be forgotten."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, Select, select

from cardhall_server.database.database import insert
from cardhall_server.database.tables import deletions, unfinished_deletions
from cardhall_server.room.aliases import Deletion
from cardhall_server.runtime.deletion_cache import digest_of

# A deletion takes it alone, and whatever writes rounds shares it.
DELETIONS_LOCK = 3

_ERASED_AT_ONCE = 1000
_TOMBSTONES = select(deletions.c.digest, deletions.c.alias, deletions.c.deleted_ms)


def add_tombstone(db: Connection, digest: int, alias: str, deleted_ms: int) -> Deletion:
    """It replaces the player's earlier one, and is never older than that."""
    earlier_ms = db.scalar(select(deletions.c.deleted_ms).filter_by(digest=digest)) or 0
    deleted_ms = max(deleted_ms, earlier_ms)
    values = {"alias": alias, "deleted_ms": deleted_ms, "rounds_rewritten": False, "erased": False}
    new = insert(db, deletions).values(digest=digest, **values)
    db.execute(new.on_conflict_do_update(index_elements=["digest"], set_=values))
    return Deletion(alias, deleted_ms)


def deletions_among(db: Connection, players: Iterable[str]) -> dict[str, Deletion]:
    by_digest = {digest_of(player): player for player in players}
    found = _read(db, _TOMBSTONES.where(deletions.c.digest.in_(by_digest)))
    return {by_digest[digest]: deletion for digest, deletion in found.items()}


def deletions_since(db: Connection, since_ms: int) -> dict[int, Deletion]:
    """By digest, the oldest first."""
    at_ms = deletions.c.deleted_ms
    return _read(db, _TOMBSTONES.where(at_ms >= since_ms).order_by(at_ms))


def deletions_to_erase(db: Connection) -> dict[int, Deletion]:
    """Some of those that have left the database's rows, and may still be in the store."""
    query = _TOMBSTONES.filter_by(erased=False, rounds_rewritten=True).where(
        deletions.c.digest.not_in(select(unfinished_deletions.c.digest))
    )
    return _read(db, query.limit(_ERASED_AT_ONCE))


def mark_erased(db: Connection, erased: Mapping[int, Deletion]) -> None:
    """A player who was deleted again meanwhile has another alias, and so stays unmarked."""
    aliases = [deletion.alias for deletion in erased.values()]
    which = deletions.c.digest.in_(erased), deletions.c.alias.in_(aliases)
    db.execute(deletions.update().where(*which).values(erased=True))


def mark_unerased(db: Connection, since_ms: int) -> None:
    db.execute(deletions.update().where(deletions.c.deleted_ms >= since_ms).values(erased=False))


def _read(db: Connection, query: Select[int, str, int]) -> dict[int, Deletion]:
    return {row.digest: Deletion(row.alias, row.deleted_ms) for row in db.execute(query)}
