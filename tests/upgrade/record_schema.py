"""Records what the latest schema stores: `python -m upgrade.record_schema`, from `tests/`."""

import tempfile
from pathlib import Path

import msgpack
import uvloop

from cardhall_server.database.migrations import VERSIONS
from cardhall_server.database.tables import metadata
from support.archiving import SHORT, archive, chat, match_path, play
from support.calls import ADMIN_TOKEN, Caller
from support.servers import Servers
from support.wire import Table

FILE = Path(__file__).parent.parent / "store" / f"schema-{VERSIONS[-1]}.msgpack"


async def rated_table(server, token, game, options):
    table = Table([await server.player(token=token), await server.player("Bea")])
    players = [player.welcome["player"] for player in table]
    options = options | {"turn_seconds": 0, "pause_seconds": 0}
    async with Caller(server, ADMIN_TOKEN) as admin:
        asked = {"game": game, "players": players, "ref": game, "options": options}
        table.room = (await admin.do("/api/rooms", rated=True, **asked))["room"]
    for player in table:
        await player.do("join", room=table.room, ready=True)
    for player in table:
        await player.wait_for("round_start")
    return table


def rows_of(db):
    tables = {name: db.execute(table.select()).all() for name, table in metadata.tables.items()}
    return {name: [row._asdict() for row in rows] for name, rows in tables.items() if rows}


async def record(server):
    """A match that was won and one that was forfeited, with chat, a report, a mute, a deletion."""
    token = (await server.player("Ada")).token
    won = await rated_table(server, token, "paodekuai", SHORT | {"match_rounds": 2})
    await chat(won, 1)
    await won[0].do("report", room=won.room, seat=1, reason="Rude")
    await play(won, 2)
    options = {"seats": 2, "match_rounds": 9, "on_leave": "forfeit", "next_round_seconds": 0}
    forfeited = await rated_table(server, token, "holdem", options)
    await play(forfeited)
    await forfeited[1].do("leave", room=forfeited.room)
    async with Caller(server, ADMIN_TOKEN) as admin:
        await admin.put(f"/api/admin/mutes/{won[0].id}", json={"reason": "Spam"})
    routes = ["/api/players/me", "/api/players/me/matches", "/api/leaderboards/paodekuai"]
    async with Caller(server, token) as caller, Caller(server, forfeited[1].token) as leaver:
        match = await match_path(caller, forfeited)
        await archive(server)
        await leaver.delete("/api/players/me")
        await server.node.eraser.erase()
        routes += [match, f"{match}/rounds/1", f"/api/rooms/{forfeited.room}/rounds"]
        routes += [f"{await match_path(caller, won)}/rounds/1", "/api/players/me/export"]
        replies = {route: await caller.read(route) for route in routes}
    tables = await server.node.database.read(rows_of)
    return {"version": VERSIONS[-1], "token": token, "tables": tables, "replies": replies}


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with Servers() as servers:
            database = f"sqlite:///{folder}/players.db"
            stored = await record(await servers.start(database=database, admin_token=ADMIN_TOKEN))
    with FILE.open("xb") as file:
        file.write(msgpack.packb(stored))


if __name__ == "__main__":
    uvloop.run(main())
