"""The SQL database: SQLite or PostgreSQL, through SQLAlchemy."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Table, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from cardhall_protocol.errors import Code, Refused
from cardhall_server.players.schema import metadata
from cardhall_server.store.base import StoreError

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}
_MOST_SECONDS = 10

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseAway(StoreError):
    """The database did not answer, or refused. A write may or may not have been made."""


class Database:
    """Runs functions of a plain `Connection`, each as one transaction, on the event loop."""

    def __init__(self, url: str) -> None:
        """With no URL, it is SQLite in memory."""
        given = make_url(url or "sqlite://")
        self._engine = create_async_engine(
            given.set(drivername=_DRIVERS[given.drivername]), hide_parameters=True
        )
        self._turn: AbstractAsyncContextManager[Any] = (
            asyncio.Lock() if given.drivername == "sqlite" else nullcontext()
        )

    async def open(self) -> None:
        await self.write(metadata.create_all)

    async def close(self) -> None:
        await self._engine.dispose()

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Raises `DatabaseAway`. All of its queries see one moment."""
        return await self.write(work, *args, **named)

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Raises `DatabaseAway`."""
        try:
            async with asyncio.timeout(_MOST_SECONDS), self._turn, self._engine.begin() as db:
                return await db.run_sync(lambda connection: work(connection, *args, **named))
        except (DBAPIError, OSError) as error:
            raise DatabaseAway(type(error).__name__) from error


def no_database() -> Refused:
    message = "This server keeps no players. Start it with --database for that."
    return Refused(Code.FORBIDDEN, message, reason="no_database")


def insert(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can say ON CONFLICT."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def lock(db: Connection, number: int, shared: bool = False) -> None:
    """Wait until no other transaction has this lock. SQLite has only one writer anyway."""
    if db.dialect.name == "postgresql":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        db.execute(select(take(number)))
