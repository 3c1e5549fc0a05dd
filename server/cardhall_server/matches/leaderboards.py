"""Pages of a leaderboard, at a cost that does not grow with the number of players.

Counting the rows above a player would. So `rating_counts` keeps counts by range of rating, in
levels of ever narrower ranges, and a place is the sum of a few counts from each level.

Banned players are left out as a page is read, so they are back the moment that a ban ends.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, func, select, tuple_, union_all

from cardhall_protocol.players import Standing
from cardhall_server.database.database import insert
from cardhall_server.database.keys import is_key
from cardhall_server.database.tables import profiles, rating_counts, ratings, sanctions

# Powers of two, so that the ranges' ends are exact. The level after these counts each rating by
# itself, as a great many players have exactly the same one after their first match.
_WIDTHS = 1.0, 2.0**-5, 2.0**-10

# A row's rating and player.
Cursor = tuple[float, str]
TOP: Cursor = math.inf, ""


class Board(NamedTuple):
    """Names a leaderboard."""

    game: str
    season: str


_COUNTS = rating_counts.c
_BAN_HOLDS = (sanctions.c.kind == "ban") & (sanctions.c.until_ms > bindparam("now_ms"))
_ON_BOARD = (ratings.c.game == bindparam("game")) & (ratings.c.season == bindparam("season"))
_SHOWN = _ON_BOARD & ~exists().where(_BAN_HOLDS, sanctions.c.player == ratings.c.player)
# Not a join, which the database might begin from the ratings.
_RATING_OF_BANNED = select(ratings.c.rating).where(
    _ON_BOARD, ratings.c.player == sanctions.c.player
)
_PLAYERS_ABOVE = union_all(
    select(-func.count())
    .select_from(sanctions)
    .where(_BAN_HOLDS, _RATING_OF_BANNED.scalar_subquery() > bindparam("rating")),
    *(
        select(func.sum(_COUNTS.players)).where(
            _COUNTS.game == bindparam("game"),
            _COUNTS.season == bindparam("season"),
            _COUNTS.level == level,
            _COUNTS.low > bindparam(f"above_{level}"),
            _COUNTS.low < bindparam(f"below_{level}"),
        )
        for level in range(len(_WIDTHS) + 1)
    ),
)
_DROP_EMPTY = delete(rating_counts).where(
    *(column == bindparam(column.name) for column in rating_counts.primary_key),
    _COUNTS.players == 0,
)


def lows_of(rating: float) -> list[float]:
    """By level, where the range that holds it begins."""
    return [*(math.floor(rating / width) * width for width in _WIDTHS), rating]


def update_counts(db: Connection, changes: Iterable[tuple[Board, float, int]]) -> None:
    """Each change is so many more players with a rating. The caller has the ratings' lock."""
    added: Counter[tuple[Board, int, float]] = Counter()
    for board, rating, players in changes:
        for level, low in enumerate(lows_of(rating)):
            added[board, level, low] += players
    rows: list[dict[str, Any]] = [
        {"game": game, "season": season, "level": level, "low": low, "players": players}
        for ((game, season), level, low), players in added.items()
        if players
    ]
    if rows:
        new = insert(db, rating_counts)
        total = {"players": _COUNTS.players + new.excluded.players}
        db.execute(
            new.on_conflict_do_update(index_elements=rating_counts.primary_key, set_=total), rows
        )
    if fewer := [row for row in rows if row["players"] < 0]:
        db.execute(_DROP_EMPTY, fewer)


def page_after(
    db: Connection, board: Board, now_ms: int, after: Cursor, limit: int
) -> tuple[list[Standing], Cursor | None]:
    """The rows below `after`, and where the next page begins."""
    shown = board._asdict() | {"now_ms": now_ms}
    return _page(db, shown, _rows(db, shown, after, limit + 1), limit)


def page_around(
    db: Connection, board: Board, now_ms: int, player: str, limit: int
) -> tuple[list[Standing], Cursor | None] | None:
    """With the player as near the middle as a full page allows. None if they are not on it."""
    shown = board._asdict() | {"now_ms": now_ms}
    query = select(ratings.c.rating).where(_SHOWN, ratings.c.player == player)
    rating = db.scalar(query, shown) if is_key(player) else None
    if rating is None:
        return None
    below = _rows(db, shown, (rating, player), limit + 1)
    wanted = limit - min(len(below), limit // 2)
    above = _rows(db, shown, (rating, player), wanted, upwards=True)
    return _page(db, shown, [*reversed(above), *below], limit)


def _rows(
    db: Connection, shown: dict[str, Any], start: Cursor, most: int, upwards: bool = False
) -> Sequence[Row[*tuple[Any, ...]]]:
    """`shown` has the parameters of `_SHOWN`. Upwards, the row at `start` is the first."""
    at = ratings.c
    name = select(profiles.c.name).where(profiles.c.player == at.player).scalar_subquery()
    query = select(at.player, name, at.rating, at.matches, at.wins).where(_SHOWN).limit(most)
    position = tuple_(at.rating, at.player)
    if upwards:
        query = query.where(position >= start).order_by(at.rating, at.player)
    else:
        query = query.where(position < start).order_by(at.rating.desc(), at.player.desc())
    return db.execute(query, shown).all()


def _page(
    db: Connection, shown: dict[str, Any], rows: Sequence[Row[*tuple[Any, ...]]], limit: int
) -> tuple[list[Standing], Cursor | None]:
    page: list[Standing] = []
    # The page may begin in the middle of a tie, so its rows count places only after the first.
    offset = None
    for index, row in enumerate(rows[:limit]):
        if not page:
            place = _place(db, shown, row.rating)
        elif row.rating != page[-1].rating:
            offset = _place(db, shown, row.rating) - index if offset is None else offset
            place = offset + index
        page.append(Standing(place, *row))
    return page, (page[-1].rating, page[-1].player) if len(rows) > limit else None


def _place(db: Connection, shown: dict[str, Any], rating: float) -> int:
    lows = lows_of(rating)
    ends = math.inf, *(low + width for low, width in zip(lows, _WIDTHS, strict=False))
    bounds = {f"above_{level}": low for level, low in enumerate(lows)} | {"rating": rating}
    bounds |= {f"below_{level}": end for level, end in enumerate(ends)}
    return 1 + sum(count or 0 for count in db.scalars(_PLAYERS_ABOVE, shown | bounds))
