"""Fixtures for the tests of what a server keeps in SQL."""

from contextlib import AsyncExitStack

import pytest

from cardhall_server.database.database import Database
from support.calls import ADMIN_TOKEN, JWT_SECRET


@pytest.fixture
async def opened():
    """Opens databases, and closes them after the test."""
    async with AsyncExitStack() as stack:

        async def open_(url, metrics=None):
            database = Database(url, metrics)
            stack.push_async_callback(database.close)
            await database.open()
            return database

        yield open_


@pytest.fixture
async def db(database):
    opened = Database(database)
    await opened.open()
    yield opened
    await opened.close()


@pytest.fixture
async def server(database, servers):
    return await servers.start(database=database, admin_token=ADMIN_TOKEN, jwt_secret=JWT_SECRET)
