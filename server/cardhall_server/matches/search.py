"""Finding players by id or by name, for the admin."""

from sqlalchemy import Connection, select, tuple_

from cardhall_server.database.keys import name_key
from cardhall_server.database.tables import profiles
from cardhall_server.matches.queries import name_of

_LAST_CHARACTER = "\U0010ffff"

# A profile's `name_key` and `player`.
NamePosition = tuple[str, str]


def find_players(
    db: Connection, text: str, after: NamePosition | None, count: int
) -> list[tuple[NamePosition, str, str]]:
    """The player with that id, and then those whose names begin so: position, id and name."""
    at, start = profiles.c, (name_key(text), "")
    name = None if after else name_of(db, text)
    found = [] if name is None else [(start, text, name)]
    query = select(profiles).where(
        tuple_(at.name_key, at.player) > max(after or start, start),
        at.name_key < start[0] + _LAST_CHARACTER,
        at.player != text.replace("\0", ""),
    )
    rows = db.execute(query.order_by(at.name_key, at.player).limit(count - len(found)))
    return found + [((row.name_key, row.player), row.player, row.name) for row in rows]
