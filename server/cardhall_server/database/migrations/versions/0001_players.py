"""Players, their matches and their rounds."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "deletions",
        sa.Column("digest", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("alias", sa.String(), nullable=False),
        sa.Column("deleted_ms", sa.BigInteger(), nullable=False),
        sa.Column("rounds_rewritten", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="deletions_pk"),
    )
    op.create_index("deletions_by_deleted_ms", "deletions", ["deleted_ms"])
    op.create_index("deletions_by_rounds_rewritten", "deletions", ["rounds_rewritten"])
    op.create_table(
        "match_players",
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", "private", "ended_ms", "number", name="match_players_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "matches",
        sa.Column(
            "number",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            autoincrement=False,
            nullable=False,
        ),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("room", TEXT, nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("match", sa.BigInteger(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="matches_pk"),
        sa.UniqueConstraint("id", name="matches_one_id"),
        sa.UniqueConstraint("room", "opened_ms", "match", name="matches_one_room_opened_ms_match"),
    )
    op.create_index("matches_by_ended_ms", "matches", ["ended_ms"])
    op.create_table(
        "profiles",
        sa.Column("player", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("renamed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("player", name="profiles_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rating_counts",
        sa.Column("game", TEXT, nullable=False),
        sa.Column("season", TEXT, nullable=False),
        sa.Column("level", sa.SmallInteger(), nullable=False),
        sa.Column("low", sa.Double(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("game", "season", "level", "low", name="rating_counts_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ratings",
        sa.Column("player", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("season", TEXT, nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("matches", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player", "game", "season", name="ratings_pk"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ratings_by_game_season_rating_player", "ratings", ["game", "season", "rating", "player"]
    )
    op.create_table(
        "room_players",
        sa.Column("room", TEXT, nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("room", "opened_ms", "digest", name="room_players_pk"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "room_players_by_digest_room_opened_ms", "room_players", ["digest", "room", "opened_ms"]
    )
    op.create_table(
        "rooms",
        sa.Column("room", TEXT, nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("epoch", sa.BigInteger(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("room", "opened_ms", name="rooms_pk"),
    )
    op.create_index("rooms_by_ended_ms", "rooms", ["ended_ms"])
    op.create_table(
        "rounds",
        sa.Column("room", TEXT, nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("first_seq", sa.BigInteger(), nullable=False),
        sa.Column("last_seq", sa.BigInteger(), nullable=False),
        sa.Column("epoch", sa.BigInteger(), nullable=False),
        sa.Column("match_started_ms", sa.BigInteger(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("entry", sa.LargeBinary(), nullable=True),
        sa.Column("steps", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("room", "opened_ms", "round", "first_seq", name="rounds_pk"),
    )
    op.create_index("rounds_by_ended_ms", "rounds", ["ended_ms"])
    op.create_table(
        "signing_keys",
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("stored_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="signing_keys_pk"),
    )
    op.create_table(
        "unfinished_deletions",
        sa.Column("digest", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="unfinished_deletions_pk"),
    )
