"""SQLite: connecting, transactions, and errors. `postgres.py` has the same for PostgreSQL."""

import asyncio
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from cardhall_server.database.errors import DatabaseAway, cause_of

_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
_BUSY_SECONDS = 5
_PASSING_CODES = ("BUSY", "LOCKED", "PROTOCOL")
_LASTING_CODES = ("CANTOPEN", "CORRUPT", "FULL", "IOERR", "NOMEM", "NOTADB", "PERM", "READONLY")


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
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            oldest = ".".join(map(str, _OLDEST_SQLITE))
            raise OSError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and {oldest} is needed"
            )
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
        if writing:
            # Or what a deletion removes would stay in the file's free space.
            db.exec_driver_sql("PRAGMA secure_delete = ON")
        # A transaction that began by reading fails at its first write if another wrote meanwhile.
        db.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    def abandon(self, transactions: list[asyncio.Task[Any]]) -> None:
        """They end by themselves. To cancel one would close its connection, and lose a memory."""

    def outage_of(self, error: BaseException) -> DatabaseAway | None:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and self._file:
            return DatabaseAway(f"there is no folder {self._file.parent}", passing=False)
        if isinstance(error, OSError):
            return DatabaseAway(cause_of(error), passing=False)
        if isinstance(error, DBAPIError) and isinstance(error.orig, sqlite3.Error):
            code = getattr(error.orig, "sqlite_errorname", "").removeprefix("SQLITE_")
            if code.startswith(_PASSING_CODES + _LASTING_CODES):
                return DatabaseAway(cause_of(error), code.startswith(_PASSING_CODES))
        return None
