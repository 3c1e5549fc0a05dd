"""The tables of bans and mutes, of reports, and of the admin's actions."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger, Table

from cardhall_server.players.schema import TEXT, metadata

# Whatever writes to these tables takes it first.
MODERATION_LOCK = 4

# `number` rises with each change, and is about its time. One that was lifted has 0 for `until_ms`,
# and stays for a while so that every node learns of that.
sanctions = Table(
    "sanctions",
    metadata,
    Column("kind", TEXT, primary_key=True),
    Column("player", TEXT, primary_key=True),
    Column("reason", TEXT, nullable=False),
    Column("since_ms", BigInteger, nullable=False),
    Column("until_ms", BigInteger, nullable=False, index=True),
    Column("number", BigInteger, nullable=False, index=True),
)

# The open ones. An `id` begins with the time, so their order is that of their age.
reports = Table(
    "reports",
    metadata,
    Column("id", TEXT, primary_key=True),
    Column("at_ms", BigInteger, nullable=False),
    Column("room", TEXT, nullable=False),
    Column("game", TEXT, nullable=False),
    Column("round", Integer, nullable=False),
    Column("seat", SmallInteger, nullable=False),
    Column("player", TEXT, nullable=False, index=True),
    Column("name", TEXT, nullable=False),
    Column("reporter", TEXT, nullable=False, index=True),
    Column("reporter_name", TEXT, nullable=False),
    Column("reason", TEXT, nullable=False),
)

report_chat = Table(
    "report_chat",
    metadata,
    Column("report", TEXT, primary_key=True),
    Column("line", SmallInteger, primary_key=True),
    Column("player", TEXT, nullable=False, index=True),
    Column("name", TEXT, nullable=False),
    Column("text", TEXT, nullable=False),
    Column("at_ms", BigInteger, nullable=False),
)

# By its `key`, one that is written again counts once.
admin_actions = Table(
    "admin_actions",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("key", TEXT, nullable=False, unique=True),
    Column("at_ms", BigInteger, nullable=False),
    Column("action", TEXT, nullable=False),
    Column("target", TEXT, nullable=False),
    Column("detail", TEXT, nullable=False),
)
