"""The tables that all parts of `players` share."""

from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, MetaData, String, Table, false

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "ix": "%(table_name)s_by_%(column_0_N_name)s",
        "uq": "%(table_name)s_one_%(column_0_N_name)s",
    }
)

# Sorted by its bytes, as SQLite does it.
TEXT = String().with_variant(String(collation="C"), "postgresql")

signing_keys = Table(
    "signing_keys",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("stored_ms", BigInteger, nullable=False),
)

# Players who asked to be forgotten, each by the digest of their id.
# One is `erased` once the store, and SQLite's log, are rid of the player too.
deletions = Table(
    "deletions",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    Column("alias", String, nullable=False),
    Column("deleted_ms", BigInteger, nullable=False, index=True),
    Column("rounds_rewritten", Boolean, nullable=False, index=True),
    Column("erased", Boolean, nullable=False, server_default=false(), index=True),
)
