"""Bans, mutes, reports, the admin's actions, and the search for players by name."""

import sqlalchemy as sa
from alembic import op

from cardhall_server.database.keys import name_key

revision = "0002"
down_revision = "0001"

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "admin_actions",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("at_ms", sa.BigInteger(), nullable=False),
        sa.Column("action", TEXT, nullable=False),
        sa.Column("target", TEXT, nullable=False),
        sa.Column("detail", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("number", name="admin_actions_pk"),
        sa.UniqueConstraint("key", name="admin_actions_one_key"),
    )
    op.create_table(
        "report_chat",
        sa.Column("report", TEXT, nullable=False),
        sa.Column("line", sa.SmallInteger(), nullable=False),
        sa.Column("player", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("at_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("report", "line", name="report_chat_pk"),
    )
    op.create_index("report_chat_by_player", "report_chat", ["player"])
    op.create_table(
        "reports",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("at_ms", sa.BigInteger(), nullable=False),
        sa.Column("room", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("seat", sa.SmallInteger(), nullable=False),
        sa.Column("player", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("reporter", TEXT, nullable=False),
        sa.Column("reporter_name", TEXT, nullable=False),
        sa.Column("reason", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="reports_pk"),
    )
    op.create_index("reports_by_player", "reports", ["player"])
    op.create_index("reports_by_reporter", "reports", ["reporter"])
    op.create_table(
        "sanctions",
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("player", TEXT, nullable=False),
        sa.Column("reason", TEXT, nullable=False),
        sa.Column("since_ms", sa.BigInteger(), nullable=False),
        sa.Column("until_ms", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "player", name="sanctions_pk"),
    )
    op.create_index("sanctions_by_number", "sanctions", ["number"])
    op.create_index("sanctions_by_until_ms", "sanctions", ["until_ms"])
    op.add_column("profiles", sa.Column("name_key", TEXT, server_default="", nullable=False))
    _fill_name_keys()
    op.create_index("profiles_by_name_key_player", "profiles", ["name_key", "player"])


def _fill_name_keys() -> None:
    db, after = op.get_bind(), ""
    page = sa.text("SELECT player, name FROM profiles WHERE player > :p ORDER BY player LIMIT 5000")
    fill = sa.text("UPDATE profiles SET name_key = :key WHERE player = :p")
    while rows := db.execute(page, {"p": after}).all():
        db.execute(fill, [{"p": row.player, "key": name_key(row.name)} for row in rows])
        after = rows[-1].player
