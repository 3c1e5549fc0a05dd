"""PostgreSQL through psycopg: connecting, transactions, and errors.

Nothing is kept in a session, neither a setting nor a prepared statement, so that a pooler may give
each transaction another connection. Only a server with a PostgreSQL imports this, as it is slow.
"""

import asyncio
import os
import re
import select
import socket
import ssl
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, timeout_from_conninfo
from sqlalchemy import Connection, event
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.ext.asyncio import create_async_engine

from cardhall_server.database.errors import DatabaseAway, cause_of

_CONNECT_SECONDS = 5
# For all hosts together, so that a silent one leaves a call the time to reach the next.
_ALL_HOSTS_SECONDS = 8
# The server ends the transaction of a frozen node, with its locks, before those who wait give up.
_SET_TIMEOUTS = """
    SET LOCAL idle_in_transaction_session_timeout = '5s';
    SET LOCAL tcp_user_timeout = '10s';
    SET LOCAL statement_timeout = '{}s';
"""
_SET_TIMEOUT_SINCE_17 = "SET LOCAL transaction_timeout = '{}s'"
_STATEMENT_SECONDS, _TRANSACTION_SECONDS = 8, 15
# SQLSTATEs, or their classes: the connection, a deadlock, resources, a shutdown or a timeout.
_PASSING_STATES = ("08", "40", "53", "55P03", "57", "25P03", "25P04")
# The login, no such database or schema or table, no right, a disk, corruption.
_LASTING_STATES = ("28", "3D", "3F", "42P01", "42501", "55000", "58", "XX")
_READ_ONLY_STATE = "25006"
# libpq gives no SQLSTATE for a failure to connect. These words tell of a wrong setting.
_LASTING_WORDS = re.compile(
    r"authentication (failed|method)|no password|pg_hba\.conf|does not exist|no such user"
    r"|no such database|permission denied|not permitted|certificate|support SSL|channel binding"
    r"|weak sslmode|invalid |unrecognized |unsupported |service (file )?\"|bad value"
)


class _Connection(psycopg.AsyncConnection[Any]):
    """A connection that can be given up while its server is frozen."""

    def cut(self) -> None:
        """Unlike `close`, this wakes the task that waits for the socket."""
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.fileno())) as copy:
            copy.shutdown(socket.SHUT_RDWR)

    async def cancel_safe(self, *, timeout: float = 0) -> None:  # noqa: ASYNC109
        """psycopg calls this for a cancelled task, and would wait for the server to agree."""
        self.cut()


class Postgres:
    """A pool in which reads can't take the connections of writes."""

    most_writes, most_reads = 3, 3

    def __init__(self, dsn: str) -> None:
        self._dsn = dsn
        self._connections: list[_Connection] = []
        self.engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self._connect,
            pool_size=self.most_writes + self.most_reads,
            max_overflow=0,
            pool_use_lifo=True,
            isolation_level="READ COMMITTED",
            hide_parameters=True,
            use_native_hstore=False,
        )
        event.listen(self.engine.sync_engine, "checkout", _replace_if_closed)

    async def prepare(self) -> None:
        # For sslrootcert=system: the OpenSSL in psycopg's wheel can't find the system's roots.
        paths = ssl.get_default_verify_paths()
        if paths.cafile:
            os.environ.setdefault(paths.openssl_cafile_env, paths.cafile)

    def begin(self, db: Connection, writing: bool, patient: bool) -> None:
        # A write must see what was committed while it waited for a lock.
        if not writing:
            db.execution_options(isolation_level="REPEATABLE READ")
        timeouts = _SET_TIMEOUTS.format(0 if patient else _STATEMENT_SECONDS)
        if (db.dialect.server_version_info or ()) >= (17,):
            timeouts += _SET_TIMEOUT_SINCE_17.format(0 if patient else _TRANSACTION_SECONDS)
        db.exec_driver_sql(timeouts)

    def abandon(self, transactions: list[asyncio.Task[Any]]) -> None:
        """The idle connections go too, as they lead to the same server."""
        for connection in self._connections:
            connection.cut()
        for transaction in transactions:
            transaction.cancel()

    def outage_of(self, error: BaseException) -> DatabaseAway | None:
        state = getattr(getattr(error, "orig", error), "sqlstate", None) or ""
        if state == _READ_ONLY_STATE:
            self.abandon([])  # after a failover, a new connection may find the new primary
            return DatabaseAway(cause_of(error))
        if state.startswith(_PASSING_STATES + _LASTING_STATES):
            return DatabaseAway(cause_of(error), state.startswith(_PASSING_STATES))
        if isinstance(error, DBAPIError) and error.connection_invalidated:
            return DatabaseAway("the connection was lost")
        return None

    async def _connect(self) -> _Connection:
        try:
            connection = await _Connection.connect(prepare_threshold=None, **_parameters(self._dsn))
        except psycopg.Error as error:
            # With several hosts, the last one's failure comes first, and then a list of them all.
            cause = " ".join(str(error).rpartition("All failures were:")[2].split()).lstrip("- ")
            raise DatabaseAway(cause, not _LASTING_WORDS.search(cause)) from None
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            await connection.close()
            cause = f"its encoding is {encoding}, and players' names need one with ENCODING 'UTF8'"
            raise DatabaseAway(cause, passing=False)
        self._connections = [each for each in self._connections if not each.closed]
        self._connections.append(connection)
        return connection


def _parameters(dsn: str) -> dict[str, Any]:
    """Those of the URL, over the defaults in which a node differs from libpq."""
    given: dict[str, Any] = {
        "fallback_application_name": "cardhall",
        "target_session_attrs": os.environ.get("PGTARGETSESSIONATTRS", "primary"),
        "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS),
        **conninfo_to_dict(dsn),
        "client_encoding": "UTF8",
    }
    share = _ALL_HOSTS_SECONDS // len(given.get("host", "").split(","))
    return given | {"connect_timeout": min(timeout_from_conninfo(given), share) or 1}


def _replace_if_closed(connection: Any, *_: object) -> None:
    """After a restart of the server. Unlike a ping, this costs nothing and can't hang."""
    if connection.closed:
        raise DisconnectionError
    # An idle connection is sent nothing but the news of its end.
    news = select.poll()
    news.register(connection.driver_connection, select.POLLIN)
    if news.poll(0):
        raise DisconnectionError
