"""The keys of guests' tokens, which the store and the database both keep."""

import asyncio
import hashlib

from sqlalchemy import Connection, select

from cardhall_server.database.database import Database, insert
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.tables import signing_keys
from cardhall_server.runtime.context import NodeContext
from cardhall_server.settings import BadSetting
from cardhall_server.telemetry.logs import log, log_fault

_CHECK_SECONDS = 5
_RETRY_SECONDS = 1
_REMEMBERED_MS = 10 * 365 * 86_400_000


class SigningKeys:
    """The store's key signs, and each that the database has ever been given is accepted.

    Keeping the two in step is also what opens the database, and notices when it goes or comes back.
    """

    def __init__(self, context: NodeContext, database: Database | None) -> None:
        self._context = context
        self._database = database
        self._stored: list[bytes] = []  # the newest first
        self.current = b""

    @property
    def accepted(self) -> set[bytes]:
        return {self.current, *self._stored}

    @property
    def all_known(self) -> bool:
        return self._database is None or bool(self._stored)

    async def start(self) -> None:
        """Raises `StoreError` for the store, and `BadSetting` for the database."""
        context, database = self._context, self._database
        if database is None:
            self.current = await context.store.metadata.signing_key(context.random.randbytes(32))
            return
        # Only a database that has worked with this store may be away: any other may be a typo.
        name = f"database-{hashlib.sha256(database.url.shown.encode()).hexdigest()[:32]}"
        try:
            await database.open()
            self._stored = await database.read(_read_keys)
            await self._open_store()
            await self._keep_in_step(database)
            await context.store.metadata.bookmark(name, "used", _REMEMBERED_MS)
        except DatabaseAway as error:
            if not (error.passing and await context.store.metadata.bookmarked(name)):
                message = f"Can't use the database at {database.url.shown}: {error}"
                raise BadSetting(message) from None
            database.note_failure(error)
            await self._open_store()
        context.spawn(self._watch_until_cancelled(database), vital=True)

    async def _open_store(self) -> None:
        offered = self._stored[0] if self._stored else self._context.random.randbytes(32)
        self.current = await self._context.store.metadata.signing_key(offered)

    async def _keep_in_step(self, database: Database) -> None:
        if database.away or self.current not in self._stored:
            self._stored = await database.write(_add_key, self.current, self._context.now_ms())
        else:
            self._stored = await database.read(_read_keys)

    async def _watch_until_cancelled(self, database: Database) -> None:
        try:
            await self._watch(database)
        finally:
            # A mounted application with no lifespan is never stopped, but its tasks are cancelled.
            await database.close()

    async def _watch(self, database: Database) -> None:
        last_cause = ""
        while True:
            await asyncio.sleep(_RETRY_SECONDS if database.away else _CHECK_SECONDS)
            try:
                if not database.is_open:
                    await database.open()
            except DatabaseAway as error:
                database.note_failure(error)
                if not error.passing and str(error) != last_cause:
                    log.error("database_refused", extra={"why": (last_cause := str(error))})
                continue
            try:
                await self._keep_in_step(database)
            except DatabaseAway:
                pass
            except Exception as error:
                log_fault("task_failed", error)  # play must go on, whatever the database does


def _read_keys(db: Connection) -> list[bytes]:
    order = signing_keys.c.stored_ms.desc(), signing_keys.c.key
    return list(db.scalars(select(signing_keys.c.key).order_by(*order)))


def _add_key(db: Connection, key: bytes, now_ms: int) -> list[bytes]:
    """It writes even if the key is there, which shows that the database takes writes."""
    adding = insert(db, signing_keys).values(key=key, stored_ms=now_ms)
    db.execute(adding.on_conflict_do_update(index_elements=["key"], set_={"stored_ms": now_ms}))
    return _read_keys(db)
