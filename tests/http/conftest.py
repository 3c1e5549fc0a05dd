import pytest

from support.backend import Backend
from support.calls import ADMIN_TOKEN, JWT_SECRET


@pytest.fixture(params=["memory", "redis", "relayed"])
async def server(request, servers):
    """When relayed, one node has the callers and another owns every room."""
    settings = {"admin_token": ADMIN_TOKEN, "jwt_secret": JWT_SECRET}
    if request.param == "memory":
        return await servers.start(**settings)
    start = servers.start if request.param == "redis" else servers.relayed
    return await start(redis=request.getfixturevalue("redis").url, **settings)


@pytest.fixture
def admin(caller, server):
    return caller(server, ADMIN_TOKEN)


@pytest.fixture
def backend():
    with Backend() as backend:
        yield backend
