"""Tries the `cardhall` that $INSTALLED_CARDHALL names. .ci/run runs this file by its path."""

import os

from support.live import finish, status_of
from support.waiting import until_async


async def test_it_has_its_page_its_migrations_and_its_lua_scripts(
    processes, redis, live, caller, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    stores = "--redis", redis.url, "--database", "sqlite:///players.db"
    server = processes.server(*stores, program=[os.environ["INSTALLED_CARDHALL"]])
    for path in "/", "/page/main.js", "/page/style/base.css", "/cardhall_js/index.js":
        assert status_of(server, path) == 200

    table = await live.table(server, server, server, match_rounds=1)
    await finish(table)

    player, path = caller(server, table[0].token), "/api/players/me/matches"

    async def recorded():
        return (await player.get(path)).is_success

    await until_async(recorded)
    assert [match["room"] for match in (await player.read(path))["matches"]] == [table.room]
