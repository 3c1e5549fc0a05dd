import gc
import os
from contextlib import AsyncExitStack

import pytest
import uvloop
from hypothesis import settings

pytest.register_assert_rewrite("support")

from cardhall_engine.registry import GAMES  # noqa: E402
from support.calls import Caller  # noqa: E402
from support.live import Live  # noqa: E402
from support.peek import GAME as PEEK  # noqa: E402
from support.processes import Processes  # noqa: E402
from support.servers import Servers  # noqa: E402
from support.topologies import RedisCluster  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=50, help="runs of each seeded simulation")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """Two for each core, as the tests wait for about as long as they compute."""
    return min(2 * (yield), 16)


def pytest_itemcollected(item):
    if {"processes", "shared_postgres"} & {*item.fixturenames}:
        item.add_marker("slow")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """A collection of all that earlier tests have left would stall a server that is in this one."""
    gc.collect()
    gc.freeze()


def pytest_asyncio_loop_factories(config, item):
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(autouse=True)
def _games_keep_their_order(monkeypatch):
    """`monkeypatch` puts a deleted game back last, which would change the lobby of later tests."""
    order = dict.fromkeys(GAMES)
    yield
    monkeypatch.undo()
    for name in order | GAMES:
        GAMES[name] = GAMES.pop(name)


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("CARDHALL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as processes:
        yield processes


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("redis")) as processes:
        yield processes.redis()


@pytest.fixture
def redis(shared_redis):
    """A real Redis, empty."""
    shared_redis.command("FLUSHALL")
    return shared_redis


@pytest.fixture(scope="session")
def shared_redis_cluster(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("cluster")) as processes:
        yield RedisCluster(processes)


@pytest.fixture
def redis_cluster(shared_redis_cluster):
    """A real Redis Cluster of three masters, empty."""
    for master in shared_redis_cluster.masters:
        master.command("FLUSHALL")
    return shared_redis_cluster


@pytest.fixture(scope="session")
def shared_postgres(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("postgres")) as processes:
        yield processes.postgres()


@pytest.fixture
def postgres(shared_postgres):
    """The URL of an empty database on a real PostgreSQL."""
    return shared_postgres.database()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database(request, tmp_path):
    """The URL of an empty database, of each kind."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return f"sqlite:///{tmp_path}/players.db"


@pytest.fixture
async def servers():
    async with Servers() as servers:
        yield servers


@pytest.fixture(params=["memory-plain", "redis-tuned"])
def start(request, servers):
    """Starts a server in this process, on each store and each transport.

    A transport knows nothing of the store, so two pairs of the four are enough.
    """
    store, transport = request.param.split("-")
    url = request.getfixturevalue("redis").url if store == "redis" else None
    return lambda **settings: servers.start(redis=url, transport=transport, **settings)


@pytest.fixture
async def nodes(servers, redis):
    """Two nodes of one cluster, in this process."""
    return await servers.cluster(redis=redis.url)


@pytest.fixture(params=["memory-plain", "redis-tuned", "relayed"])
async def server(request, servers):
    """As `start`. When relayed, one node has the sockets and another owns every room."""
    if request.param == "relayed":
        return await servers.relayed(redis=request.getfixturevalue("redis").url)
    store, transport = request.param.split("-")
    url = request.getfixturevalue("redis").url if store == "redis" else None
    return await servers.start(redis=url, transport=transport)


@pytest.fixture
async def caller(servers):
    """Makes callers, and closes them before their servers."""
    async with AsyncExitStack() as stack:

        def make(server, token=None):
            made = Caller(server, token)
            stack.push_async_callback(made.aclose)
            return made

        yield make


@pytest.fixture
async def live():
    async with Live() as live:
        yield live


@pytest.fixture
def peek(monkeypatch):
    """The game in support/peek.py: loaded in this process, and there for others to load."""
    monkeypatch.setitem(GAMES, "peek", PEEK)
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(__file__), prepend=os.pathsep)
