import pytest

from support.calls import ADMIN_TOKEN, JWT_SECRET
from support.databases import db, opened, server  # noqa: F401
from support.waiting import until


@pytest.fixture
def admin(caller, server):  # noqa: F811
    return caller(server, ADMIN_TOKEN)


@pytest.fixture
async def nodes(redis, postgres, servers):
    settings = {"admin_token": ADMIN_TOKEN, "jwt_secret": JWT_SECRET}
    both = await servers.cluster(redis=redis.url, database=postgres, **settings)
    await until(lambda: all(each.node.lease._has_database for each in both))
    return both
