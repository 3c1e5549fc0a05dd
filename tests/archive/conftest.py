import pytest

from cardhall_server.archive.archiver import Archiver
from cardhall_server.deletion.history_eraser import HistoryEraser
from support.calls import ADMIN_TOKEN
from support.databases import db, opened  # noqa: F401


@pytest.fixture
def by_hand(monkeypatch):
    """A node archives and erases only when its test says so."""
    monkeypatch.setattr(Archiver, "start", lambda self: None)
    monkeypatch.setattr(HistoryEraser, "start", lambda self: None)


@pytest.fixture
async def server(request, servers, database, by_hand):
    """On each store and each database: memory with SQLite, and Redis with PostgreSQL."""
    redis = None if database.startswith("sqlite") else request.getfixturevalue("redis").url
    return await servers.start(redis=redis, database=database, admin_token=ADMIN_TOKEN)


@pytest.fixture
async def on_redis(servers, redis, database, by_hand):
    return await servers.start(redis=redis.url, database=database, admin_token=ADMIN_TOKEN)
