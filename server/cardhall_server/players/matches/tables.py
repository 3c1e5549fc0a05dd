"""The tables of matches, profiles and ratings."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    UniqueConstraint,
)

from cardhall_server.players.schema import TEXT, metadata

# In place of a season.
ALL_TIME = ""

# `number` is the order in which they were recorded and rated. `data` is a `FinishedMatch`.
matches = Table(
    "matches",
    metadata,
    Column(
        "number",
        BigInteger().with_variant(Integer, "sqlite"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("id", TEXT, nullable=False, unique=True),
    Column("room", TEXT, nullable=False),
    Column("opened_ms", BigInteger, nullable=False),
    Column("match", BigInteger, nullable=False),
    Column("ended_ms", BigInteger, nullable=False, index=True),
    Column("data", LargeBinary, nullable=False),
    UniqueConstraint("room", "opened_ms", "match"),
)

# Each player's matches. They go by the digest of the id, which is all that a deletion keeps.
match_players = Table(
    "match_players",
    metadata,
    Column("digest", BigInteger, primary_key=True),
    Column("private", Boolean, primary_key=True),
    Column("ended_ms", BigInteger, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# The name is that of the latest match, unless the player has `renamed` it.
# A search goes by `name_key`.
profiles = Table(
    "profiles",
    metadata,
    Column("player", TEXT, primary_key=True),
    Column("name", TEXT, nullable=False),
    Column("renamed", Boolean, nullable=False),
    Column("name_key", TEXT, nullable=False, server_default=""),
    Index(None, "name_key", "player"),
    sqlite_with_rowid=False,
)

# In a season, `rating`, `matches` and `wins` are what was gained in it.
ratings = Table(
    "ratings",
    metadata,
    Column("player", TEXT, primary_key=True),
    Column("game", TEXT, primary_key=True),
    Column("season", TEXT, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Double, nullable=False),
    Column("matches", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Index(None, "game", "season", "rating", "player"),
    sqlite_with_rowid=False,
)

# How many players have a rating in the range that begins at `low`. Each level has narrower ranges.
rating_counts = Table(
    "rating_counts",
    metadata,
    Column("game", TEXT, primary_key=True),
    Column("season", TEXT, primary_key=True),
    Column("level", SmallInteger, primary_key=True),
    Column("low", Double, primary_key=True),
    Column("players", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# Deleted players whose matches up to `ended_ms` have not all been rewritten yet.
unfinished_deletions = Table(
    "unfinished_deletions",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    Column("ended_ms", BigInteger, nullable=False),
)
