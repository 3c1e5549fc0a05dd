"""What differs between SQLite and PostgreSQL: connecting, transactions, and errors."""

import asyncio
import os
import sqlite3
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.ext.asyncio import create_async_engine

_CONNECT_SECONDS = 5
_BUSY_SECONDS = 5
# The server ends the transaction of a frozen node, with its locks, before those who wait give up.
# Each is set only if the server has it: the last came with PostgreSQL 17.
_SET_TIMEOUTS = """
    SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES
        ('idle_in_transaction_session_timeout', '5s'), ('statement_timeout', '8s'),
        ('tcp_user_timeout', '10s'), ('transaction_timeout', '15s')
    ) AS wanted (name, value) USING (name)
"""
_LIFT_TIMEOUTS = """
    SELECT set_config(name, '0', true) FROM pg_settings
    WHERE name IN ('statement_timeout', 'transaction_timeout')
"""
# SQLSTATEs, or their classes: the connection, a deadlock, resources, a shutdown or a timeout.
_PASSING_STATES = ("08", "40", "53", "55P03", "57", "25P03", "25P04")
# The login, no such database or schema or table, no right, a disk, corruption.
_LASTING_STATES = ("28", "3D", "3F", "42P01", "42501", "55000", "58", "XX")
_READ_ONLY_STATE = "25006"
_PASSING_CODES = ("BUSY", "LOCKED", "PROTOCOL")
_LASTING_CODES = ("CANTOPEN", "CORRUPT", "FULL", "IOERR", "NOMEM", "NOTADB", "PERM", "READONLY")


class Outage(NamedTuple):
    """Why the database can't be used, and whether that may pass with nothing mended."""

    cause: str
    passing: bool


class Sqlite:
    """A file, with one writer and a few readers; or memory, with one connection for both."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self.most_writes, self.most_reads = 1, 3 if file else 0
        self.engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(file) if file else None),
            # The driver's own transactions leave out reads and changes of the schema.
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            hide_parameters=True,
        )

    async def prepare(self) -> None:
        if not self._file:
            return
        # It holds the signing key and hidden cards.
        with suppress(FileExistsError):
            os.close(os.open(self._file, os.O_CREAT | os.O_EXCL, 0o600))
        # Found here, as the driver's thread outlives a failure to connect and then prints a trace.
        if not (self._file.is_file() and os.access(self._file, os.R_OK | os.W_OK)):
            raise OSError("it is not a file that this user may read and write")
        async with self.engine.connect() as db:
            # This statement ignores the busy timeout, and another process may be at it too.
            for tries_left in reversed(range(_BUSY_SECONDS * 20)):
                try:
                    await db.exec_driver_sql("PRAGMA journal_mode = WAL")
                    return
                except DBAPIError as error:
                    if not (tries_left and (outage := self.outage_of(error)) and outage.passing):
                        raise
                await asyncio.sleep(1 / 20)

    def begin(self, db: Connection, writing: bool, patient: bool) -> None:
        # A transaction that began by reading fails at its first write if another wrote meanwhile.
        db.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    def abandon(self, transactions: list[asyncio.Task[Any]]) -> None:
        """They end by themselves. To cancel one would close its connection, and lose a memory."""

    def outage_of(self, error: BaseException) -> Outage | None:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and self._file:
            return Outage(f"there is no folder {self._file.parent}", False)
        if isinstance(error, OSError):
            return Outage(cause_of(error), False)
        if isinstance(error, DBAPIError) and isinstance(error.orig, sqlite3.Error):
            code = getattr(error.orig, "sqlite_errorname", "").removeprefix("SQLITE_")
            if code.startswith(_PASSING_CODES + _LASTING_CODES):
                return Outage(cause_of(error), code.startswith(_PASSING_CODES))
        return None


class Postgres:
    """A pool in which reads can't take the connections of writes."""

    most_writes, most_reads = 3, 3

    def __init__(self, dsn: str) -> None:
        self._dsn = dsn
        self._connections: list[Any] = []
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,
            pool_size=self.most_writes + self.most_reads,
            max_overflow=0,
            pool_use_lifo=True,
            isolation_level="READ COMMITTED",
            hide_parameters=True,
        )
        event.listen(self.engine.sync_engine, "checkout", _replace_if_closed)

    async def prepare(self) -> None:
        pass

    def begin(self, db: Connection, writing: bool, patient: bool) -> None:
        # A write must see what was committed while it waited for a lock.
        if not writing:
            db.execution_options(isolation_level="REPEATABLE READ")
        if patient:
            db.exec_driver_sql(_LIFT_TIMEOUTS)

    def abandon(self, transactions: list[asyncio.Task[Any]]) -> None:
        """Cut every connection first: the driver would wait for a frozen server to agree."""
        for connection in self._connections:
            connection.terminate()
        for transaction in transactions:
            transaction.cancel()

    def outage_of(self, error: BaseException) -> Outage | None:
        if isinstance(error, OSError):
            return Outage(cause_of(error), not isinstance(error, ssl.SSLError))
        state = getattr(getattr(error, "orig", error), "sqlstate", None) or ""
        if state == _READ_ONLY_STATE:
            self.abandon([])  # after a failover, a new connection may find the new primary
            return Outage(cause_of(error), True)
        if state.startswith(_PASSING_STATES + _LASTING_STATES):
            return Outage(cause_of(error), state.startswith(_PASSING_STATES))
        if isinstance(error, DBAPIError) and error.connection_invalidated:
            return Outage("the connection was lost", True)
        return None

    async def _connect(self) -> Any:
        import asyncpg  # type: ignore[import-untyped]  # slow to import, and most servers need none

        try:
            connection = await asyncpg.connect(self._dsn, timeout=_CONNECT_SECONDS)
        except asyncpg.TargetServerAttributeNotMatched as error:
            raise ConnectionError(str(error)) from None
        self._connections = [each for each in self._connections if not each.is_closed()]
        self._connections.append(connection)
        await connection.execute(_SET_TIMEOUTS)
        return connection


def cause_of(error: BaseException) -> str:
    """The driver's first line. Later ones, and SQLAlchemy's, may quote what was stored."""
    error = getattr(error, "orig", None) or error
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    return str(error).partition("\n")[0] or type(error).__name__


def _replace_if_closed(connection: Any, *_: object) -> None:
    """After a restart of the server. Unlike a ping, this costs nothing and can't hang."""
    if connection.driver_connection.is_closed():
        raise DisconnectionError
