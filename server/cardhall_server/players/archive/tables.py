"""The tables of archived rooms and rounds.

A code may be used again, so a room is known by its code together with `opened_ms`.
"""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table

from cardhall_server.players.schema import TEXT, metadata

# `data` is an `Archive`, as of `epoch` and `seq`. `ended_ms` is that of the latest of its `rounds`.
rooms = Table(
    "rooms",
    metadata,
    Column("room", TEXT, primary_key=True),
    Column("opened_ms", BigInteger, primary_key=True),
    Column("epoch", BigInteger, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("ended_ms", BigInteger, nullable=False, index=True),
    Column("data", LargeBinary, nullable=False),
)

# Who took part in a room, by the digest of the id.
room_players = Table(
    "room_players",
    metadata,
    Column("room", TEXT, primary_key=True),
    Column("opened_ms", BigInteger, primary_key=True),
    Column("digest", BigInteger, primary_key=True),
    Index(None, "digest", "room", "opened_ms"),
    sqlite_with_rowid=False,
)

# The rounds that name a player. Bit N of a mask stands for round `block * BLOCK_ROUNDS + N`, so a
# long stay takes few rows. In those that are `played`, the player was dealt in or said something.
BLOCK_ROUNDS = 63
player_rounds = Table(
    "player_rounds",
    metadata,
    Column("room", TEXT, primary_key=True),
    Column("opened_ms", BigInteger, primary_key=True),
    Column("digest", BigInteger, primary_key=True),
    Column("block", Integer, primary_key=True),
    Column("named", BigInteger, nullable=False),
    Column("played", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# A row is a `Part`. `epoch` is the room's, when the row was read from the store.
rounds = Table(
    "rounds",
    metadata,
    Column("room", TEXT, primary_key=True),
    Column("opened_ms", BigInteger, primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("first_seq", BigInteger, primary_key=True),
    Column("last_seq", BigInteger, nullable=False),
    Column("epoch", BigInteger, nullable=False),
    Column("match_started_ms", BigInteger, nullable=False),
    Column("ended_ms", BigInteger, nullable=False, index=True),
    Column("entry", LargeBinary),
    Column("steps", LargeBinary, nullable=False),
)
