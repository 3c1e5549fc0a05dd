"""Reading the players' database, of either kind, with none of the server's code."""

import asyncio
import sqlite3
from contextlib import closing

from psycopg import AsyncConnection, IsolationLevel
from psycopg.rows import dict_row


async def rows_of(url, *queries):
    """Each query's rows, all from one moment."""
    if url.startswith("sqlite:///"):
        return await asyncio.to_thread(rows_in_file, url.removeprefix("sqlite:///"), *queries)
    async with await AsyncConnection.connect(url, row_factory=dict_row) as database:
        await database.set_isolation_level(IsolationLevel.REPEATABLE_READ)
        return [await (await database.execute(query)).fetchall() for query in queries]


def rows_in_file(path, *queries, **parameters):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.execute("BEGIN")
        return [database.execute(query, parameters).fetchall() for query in queries]
