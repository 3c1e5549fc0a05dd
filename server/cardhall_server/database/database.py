"""The SQL database: SQLite or PostgreSQL, through SQLAlchemy."""

import asyncio
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite

from cardhall_protocol.errors import Code, Refused
from cardhall_server.database import migrations
from cardhall_server.database.errors import DatabaseAway, cause_of
from cardhall_server.database.grants import default_grants, revoke_default_grants
from cardhall_server.database.sqlite import Sqlite
from cardhall_server.database.tables import metadata
from cardhall_server.database.url import read_url
from cardhall_server.telemetry.logs import log
from cardhall_server.telemetry.metrics import Metrics

if TYPE_CHECKING:
    from cardhall_server.database.postgres import Postgres

# For a turn, and again for the transaction.
_MOST_SECONDS = 10
_MIGRATION_SECONDS = 3600
_CLOSE_SECONDS = 1
_MIGRATION_LOCK = 1
# Alembic keeps the running migration in globals, and a process may have several nodes.
_alembic_in_use = threading.Lock()

P = ParamSpec("P")
T = TypeVar("T")


class Database:
    """Runs functions of a plain `Connection`, each as one transaction, on the event loop.

    A transaction that has begun goes on if its caller is cancelled, and keeps its connection.
    """

    def __init__(self, url: str, metrics: Metrics | None = None) -> None:
        """With no URL, it is SQLite in memory. Raises `BadSetting`."""
        self.url = read_url(url)
        self.is_open = False
        self._kind = _postgres(self.url.dsn) if self.url.dsn else Sqlite(self.url.file)
        self._metrics = metrics or Metrics()
        self._running: set[asyncio.Task[Any]] = set()
        self._writes_fail = False
        self._make_turns()

    @property
    def away(self) -> bool:
        return self._metrics.database_away

    async def open(self) -> None:
        """Bring the schema up to date. Raises `DatabaseAway`, whatever is wrong."""
        try:
            await self._kind.prepare()
            if self.url.dsn or self.url.file:
                await self._migrate()
            else:
                await self._run(metadata.create_all, writing=True)
        except DatabaseAway:
            raise
        except Exception as error:
            outage = self._kind.outage_of(error) or DatabaseAway(cause_of(error), passing=False)
            raise outage from error
        self.is_open = True

    async def close(self) -> None:
        self.is_open = False
        if self._running:
            await asyncio.wait(self._running, timeout=_CLOSE_SECONDS)
        self._kind.abandon(list(self._running))
        if self._running:
            await asyncio.wait(self._running)
        await self._kind.engine.dispose()
        self._make_turns()  # it may be opened again, on another loop

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Raises `DatabaseAway`. All of its queries see one moment."""
        return await self._call(lambda db: work(db, *args, **named), writing=False)

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Raises `DatabaseAway`."""
        return await self._call(lambda db: work(db, *args, **named), writing=True)

    def note_failure(self, error: DatabaseAway) -> None:
        if not self.away:
            log.warning("database_away", extra={"why": str(error)})
        self._metrics.database_away = True
        self._metrics.database_failures += 1

    async def _call(self, work: Callable[[Connection], T], writing: bool) -> T:
        if not self.is_open:
            raise DatabaseAway("its schema has not been checked yet")
        try:
            result = await self._run(work, writing)
        except DatabaseAway as error:
            self._writes_fail |= writing
            self.note_failure(error)
            raise
        # A database whose disk is full still answers reads.
        if self.away and (writing or not self._writes_fail):
            log.info("database_back")
            self._metrics.database_away = self._writes_fail = False
        return result

    async def _run(
        self, work: Callable[[Connection], T], writing: bool, patient: bool = False
    ) -> T:
        turns, loop = self._writes if writing else self._reads, asyncio.get_running_loop()
        try:
            async with asyncio.timeout(_MOST_SECONDS):
                await turns.acquire()
        except TimeoutError:
            raise DatabaseAway("all of its connections stayed busy") from None
        task = asyncio.create_task(self._transact(work, writing, patient))
        seconds = _MIGRATION_SECONDS if patient else _MOST_SECONDS
        timer = loop.call_later(seconds, self._kind.abandon, [task])

        def ended(task: asyncio.Task[T]) -> None:
            timer.cancel()
            turns.release()
            self._running.discard(task)
            if not task.cancelled():
                task.exception()  # or asyncio would log it, if the caller has gone

        self._running.add(task)
        task.add_done_callback(ended)
        await asyncio.wait([task], timeout=seconds)
        if not task.done() or task.cancelled():
            raise DatabaseAway(cause_of(TimeoutError()))
        if (error := task.exception()) and (outage := self._kind.outage_of(error)):
            raise outage from error
        return task.result()

    async def _transact(self, work: Callable[[Connection], T], writing: bool, patient: bool) -> T:
        def transact(db: Connection) -> T:
            self._kind.begin(db, writing, patient)
            result = work(db)
            db.commit()
            return result

        async with self._kind.engine.connect() as db:
            return await db.run_sync(transact)

    async def _migrate(self) -> None:
        if await self._run(_is_ready, writing=False):
            return
        await asyncio.to_thread(import_module, "alembic.command")
        while not _alembic_in_use.acquire(blocking=False):  # noqa: ASYNC110  # it may be a thread's
            await asyncio.sleep(0.01)
        try:
            await self._run(_upgrade, writing=True, patient=True)
        finally:
            _alembic_in_use.release()

    def _make_turns(self) -> None:
        self._writes = asyncio.Semaphore(self._kind.most_writes)
        reads = self._kind.most_reads
        self._reads = asyncio.Semaphore(reads) if reads else self._writes


def _postgres(dsn: str) -> "Postgres":
    from cardhall_server.database.postgres import Postgres

    return Postgres(dsn)


def _is_ready(db: Connection) -> bool:
    """A restored dump needs no migration, but its tables are as new to the host."""
    return _is_up_to_date(db) and not default_grants(db)


def _is_up_to_date(db: Connection) -> bool:
    version, latest = migrations.version_of(db), migrations.VERSIONS[-1]
    if version and version not in migrations.VERSIONS:
        raise DatabaseAway(
            f"its schema is version {version}, from a newer release, and this one knows up to "
            f"{latest}. Upgrade Cardhall, or use another database.",
            passing=False,
        )
    return version == latest


def _upgrade(db: Connection) -> None:
    lock(db, _MIGRATION_LOCK)
    if not _is_up_to_date(db):
        migrations.upgrade(db)
    revoke_default_grants(db)


def no_database() -> Refused:
    message = "This server keeps no players. Start it with --database for that."
    return Refused(Code.FORBIDDEN, message, reason="no_database")


def insert(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can say ON CONFLICT."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def empty_log(db: Connection) -> bool:
    """SQLite's log keeps old copies of pages. Gives False if a reader was in the way."""
    if db.dialect.name != "sqlite":
        return True
    db.exec_driver_sql("COMMIT")  # a checkpoint can't run in a transaction
    return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy


def lock(db: Connection, number: int, shared: bool = False) -> None:
    """Wait until no other transaction has this lock. SQLite has only one writer anyway."""
    if db.dialect.name == "postgresql":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        db.execute(select(take(number)))
