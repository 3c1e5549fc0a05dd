"""Deleting a player, and removing old matches. Each transaction does a bounded part."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, exists, select

from cardhall_server.players.database import insert, lock
from cardhall_server.players.deletions import DELETIONS_LOCK
from cardhall_server.players.matches.leaderboards import Board, update_counts
from cardhall_server.players.matches.queries import NEWEST, positions_of
from cardhall_server.players.matches.recording import RATINGS_LOCK
from cardhall_server.players.matches.stored import (
    decode_match,
    people_of,
    rewrite_matches,
    without_deleted,
)
from cardhall_server.players.matches.tables import (
    match_players,
    matches,
    profiles,
    ratings,
    unfinished_deletions,
)
from cardhall_server.players.moderation import reports
from cardhall_server.players.schema import deletions
from cardhall_server.room.aliases import Deletion
from cardhall_server.runtime.deletions import digest_of

AT_ONCE = 100

_UNLIST = delete(match_players).where(*(c == bindparam(c.name) for c in match_players.c))


def delete_player(db: Connection, player: str, alias: str, now_ms: int) -> Deletion:
    """Readers apply the tombstone, so nothing shows of matches that are yet to be rewritten."""
    lock(db, RATINGS_LOCK)
    lock(db, DELETIONS_LOCK)
    digest = digest_of(player)
    latest = [at for kind in (False, True) for at in positions_of(db, digest, kind, NEWEST, 1)]
    # Another node's clock may be ahead of ours.
    earlier_ms = db.scalar(select(deletions.c.deleted_ms).filter_by(digest=digest)) or 0
    deleted_ms = max(now_ms, earlier_ms, *(ended_ms for ended_ms, _ in latest))
    tombstone = {
        "alias": alias,
        "deleted_ms": deleted_ms,
        "rounds_rewritten": False,
        "erased": False,
    }
    for table, values in (deletions, tombstone), (unfinished_deletions, {"ended_ms": deleted_ms}):
        new = insert(db, table).values(digest=digest, **values)
        db.execute(new.on_conflict_do_update(index_elements=table.primary_key, set_=values))
    db.execute(delete(profiles).filter_by(player=player))
    rows = db.execute(delete(ratings).filter_by(player=player).returning(*ratings.c)).all()
    update_counts(db, [(Board(row.game, row.season), row.rating, -1) for row in rows])
    _rewrite_matches(db, digest, deleted_ms)
    reports.forget_player(db, player)
    return Deletion(alias, deleted_ms)


def continue_deletion(db: Connection) -> bool:
    """Whether there was one to continue."""
    lock(db, RATINGS_LOCK)
    if row := db.execute(select(unfinished_deletions).limit(1)).first():
        _rewrite_matches(db, row.digest, row.ended_ms)
    return row is not None


def remove_old_matches(db: Connection, before_ms: int, with_ratings: bool = False) -> bool:
    """With the profiles that are left with no match and no rating. Whether there may be more."""
    lock(db, RATINGS_LOCK)
    query = select(matches).where(matches.c.ended_ms < before_ms).order_by(matches.c.ended_ms)
    old = {row.number: decode_match(row.data) for row in db.execute(query.limit(AT_ONCE))}
    listed = [
        {"id": p, "digest": digest_of(p), "private": m.private, "ended_ms": m.ended_ms, "number": n}
        for n, m in old.items()
        for p in people_of(m)
    ]
    if old:
        db.execute(delete(matches).where(matches.c.number.in_(old)))
    if listed:
        db.execute(_UNLIST, listed)
        if with_ratings:
            _remove_unused_ratings(db, {digest_of(str(row["id"])): row["id"] for row in listed})
        unused = delete(profiles).where(
            profiles.c.player == bindparam("id"),
            ~exists().where(match_players.c.digest == bindparam("digest")),
            ~exists().where(ratings.c.player == bindparam("id")),
        )
        db.execute(unused, listed)
    return len(old) == AT_ONCE


def remove_old_tombstones(db: Connection, before_ms: int) -> bool:
    """Those whose matches and rounds are all rewritten. Whether there may be more."""
    lock(db, RATINGS_LOCK)
    finished = select(deletions.c.digest).where(
        deletions.c.deleted_ms < before_ms,
        deletions.c.rounds_rewritten,
        deletions.c.digest.not_in(select(unfinished_deletions.c.digest)),
    )
    digests = db.scalars(finished.limit(AT_ONCE)).all()
    db.execute(delete(deletions).where(deletions.c.digest.in_(digests)))
    return len(digests) == AT_ONCE


def _remove_unused_ratings(db: Connection, players: Mapping[int, object]) -> None:
    """Of these players, by digest, those who have no match left."""
    listed = select(match_players.c.digest).where(match_players.c.digest.in_(players)).distinct()
    gone = [players[digest] for digest in players.keys() - set(db.scalars(listed))]
    rows = db.execute(delete(ratings).where(ratings.c.player.in_(gone)).returning(*ratings.c)).all()
    update_counts(db, [(Board(row.game, row.season), row.rating, -1) for row in rows])


def _rewrite_matches(db: Connection, digest: int, until_ms: int) -> None:
    query = select(match_players).filter_by(digest=digest)
    listed = db.execute(query.where(match_players.c.ended_ms <= until_ms).limit(AT_ONCE)).all()
    numbers = [row.number for row in listed]
    if rows := db.execute(select(matches).where(matches.c.number.in_(numbers))).all():
        rewritten = without_deleted(db, [decode_match(row.data) for row in rows])
        rewrite_matches(db, {row.number: m for row, m in zip(rows, rewritten, strict=True)})
    if listed:
        db.execute(_UNLIST, [row._asdict() for row in listed])
    if len(listed) < AT_ONCE:
        db.execute(delete(unfinished_deletions).filter_by(digest=digest))
