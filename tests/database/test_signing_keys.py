import asyncio
import os
import subprocess

import httpx
import pytest

from cardhall_server.app import create_app
from cardhall_server.gateway import signing_keys
from cardhall_server.settings import BadSetting, Settings
from support.postgres import PASSWORD
from support.processes import ROOT
from support.servers import stock_server
from support.waiting import until


async def guest_of(servers, **settings):
    server = await servers.start(**settings)
    player = await server.player()
    await player.close()
    await server.aclose()
    return player


async def is_known(server, guest):
    return (await server.player(token=guest.welcome["token"])).id == guest.id


async def test_a_guest_outlives_a_server_with_no_redis(servers, database):
    guest = await guest_of(servers, database=database)

    assert await is_known(await servers.start(database=database), guest)


async def test_a_key_that_only_redis_had_is_carried_over(servers, redis, database):
    guest = await guest_of(servers, redis=redis.url)
    await guest_of(servers, redis=redis.url, database=database)

    redis.command("FLUSHALL")

    assert await is_known(await servers.start(redis=redis.url, database=database), guest)
    assert await is_known(await servers.start(redis=redis.url), guest)


async def test_if_the_two_keys_differ_both_hold(servers, redis, database):
    guests = [await guest_of(servers, redis=redis.url), await guest_of(servers, database=database)]

    for _ in range(2):
        server = await servers.start(redis=redis.url, database=database)
        assert [await is_known(server, guest) for guest in guests] == [True, True]
        await server.aclose()
        redis.command("FLUSHALL")


async def test_a_node_starts_without_a_database_that_it_knows(
    servers, redis, processes, monkeypatch
):
    monkeypatch.setattr(signing_keys, "_RETRY_SECONDS", 0.05)
    postgres = processes.postgres()
    stores = {"redis": redis.url, "database": postgres.url}
    of_redis = await guest_of(servers, redis=redis.url)
    of_database = await guest_of(servers, database=postgres.url)
    await guest_of(servers, **stores)
    with pytest.raises(BadSetting, match="password"):
        await servers.start(redis=redis.url, database=postgres.url.replace(PASSWORD, "wrong"))
    postgres.stop()

    with pytest.raises(BadSetting, match="Can't use the database"):
        await servers.start(redis=redis.url, database=postgres.url_of("another"))
    server = await servers.start(**stores)

    assert server.node.stats().metrics.database_away
    assert await is_known(server, of_redis)
    refusal = await (await server.socket()).ask("hello", token=of_database.welcome["token"])
    assert refusal["code"] == "unavailable"
    await asyncio.to_thread(postgres.start)
    await until(lambda: server.node.dispatcher.auth._keys.all_known)
    assert await is_known(server, of_database)
    assert not server.node.stats().metrics.database_away


async def test_an_application_keeps_its_guests(servers, database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # for its file of games
    app = create_app(Settings(database=database))
    async with stock_server(app) as address, httpx.AsyncClient() as client:
        joined = await client.post(f"http://{address}/room/join", json={"name": "Ada"})

    player = await (await servers.start(database=database)).player(token=joined.cookies["cardhall"])

    assert player.welcome["name"] == "Ada"


def test_memory_keeps_players_as_long_as_games():
    assert Settings(retention_hours=48).archive_days == 2
    assert Settings(retention_hours=0).archive_days > 0
    assert Settings(archive_days=7).archive_days == 7
    assert Settings(database="sqlite:///players.db").archive_days == 0
    with pytest.raises(BadSetting, match="in memory"):
        Settings(database="sqlite://", redis="redis://127.0.0.1")


@pytest.mark.parametrize(
    ("flags", "variables", "database"),
    [
        ([], {}, "sqlite:///{}/cardhall.db"),
        (["--dev"], {"CARDHALL_DATABASE": " "}, "sqlite:///{}/cardhall.db"),
        ([], {"CARDHALL_DATABASE": "none"}, "none"),
        ([], {"CARDHALL_REDIS": "redis://127.0.0.1"}, ""),
        (["--redis", "redis://127.0.0.1"], {}, ""),
        (["--database=none"], {}, ""),
    ],
)
def test_the_script_gives_a_file_unless_a_store_is_named(tmp_path, flags, variables, database):
    programs = {
        "scripts/serve": (ROOT / "scripts/serve").read_text(),
        "scripts/install": "#!/bin/sh",
        ".venv/bin/cardhall": '#!/bin/sh\nprintf %s "$CARDHALL_DATABASE"',
    }
    for name, text in programs.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    said = subprocess.check_output([tmp_path / "scripts/serve", *flags], env=os.environ | variables)

    assert said.decode() == database.format(tmp_path)
