"""The index of each player's rounds, and deletions that reach the store."""

import sqlalchemy as sa
from alembic import op

from cardhall_server.database.migrations.email_addresses import remove_addresses

revision = "0003"
down_revision = "0002"

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    remove_addresses(op.get_bind())
    _add_player_rounds()
    op.add_column(
        "deletions", sa.Column("erased", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_index("deletions_by_erased", "deletions", ["erased"])


def _add_player_rounds() -> None:
    op.create_table(
        "player_rounds",
        sa.Column("room", TEXT, nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("named", sa.BigInteger(), nullable=False),
        sa.Column("played", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("room", "opened_ms", "digest", "block", name="player_rounds_pk"),
        sqlite_with_rowid=False,
    )
    # To learn more, every round would have to be unpacked. So each counts for all in its room.
    op.execute("""
        INSERT INTO player_rounds
        SELECT room, opened_ms, digest, block, bits, bits FROM room_players JOIN (
            SELECT room, opened_ms, round / 63 AS block,
                SUM(DISTINCT CAST(1 AS BIGINT) << (round % 63)) AS bits
            FROM rounds GROUP BY 1, 2, 3
        ) AS blocks USING (room, opened_ms)
    """)
