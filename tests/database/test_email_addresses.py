"""The migration that takes email addresses out of what earlier releases stored."""

from alembic import command
from sqlalchemy import MetaData, select

from cardhall_server.database import migrations
from cardhall_server.database.database import Database
from cardhall_server.database.tables import metadata
from cardhall_server.gateway import identity, jwt_verifier
from support.archiving import SHORT, archive, match_path, play, stored_bytes
from support.calls import ADMIN_TOKEN, JWT_SECRET, studio_token
from support.wire import Table

TOKENS = studio_token("ada@example.com", name="Ada"), studio_token("u2", name="bea@example.com")


def rows_of(db):
    return {name: db.execute(select(table)).all() for name, table in metadata.tables.items()}


def store_as_0002(db, rows):
    command.upgrade(migrations.alembic_config(db), "0002")
    old = MetaData()
    old.reflect(db)
    for name, table in old.tables.items():
        if kept := [{c.name: getattr(row, c.name) for c in table.c} for row in rows.get(name, ())]:
            db.execute(table.insert(), kept)


async def test_stored_addresses_go_and_their_players_keep_everything(
    database, servers, caller, monkeypatch
):
    settings = {"jwt_secret": JWT_SECRET, "admin_token": ADMIN_TOKEN}
    with monkeypatch.context() as before:
        before.setattr(identity, "public_id", str)
        before.setattr(jwt_verifier, "has_address", lambda name: False)
        old = await servers.start(**settings)
        players = [await old.player(token=token) for token in TOKENS]
        await play(
            table := await Table.start(players, "paodekuai", None, SHORT | {"match_rounds": 1})
        )
        await table[0].do("report", room=table.room, seat=1, reason="Rude")
        await caller(old, ADMIN_TOKEN).put(f"/api/admin/mutes/{table[0].id}", json={"reason": "x"})
        match = await match_path(caller(old), table)
        await archive(old)
        assert b"@example.com" in await stored_bytes(old)
        rows = await old.node.database.read(rows_of)
    stored = Database(database)
    await stored._kind.prepare()
    await stored._run(lambda db: store_as_0002(db, rows), writing=True)
    await stored.close()

    server = await servers.start(database=database, **settings)

    rows = await server.node.database.read(rows_of)
    del rows["admin_actions"]
    assert "@example.com" not in str([rows, await stored_bytes(server)])
    ada, bea = (caller(server, token) for token in TOKENS)
    export = await ada.read("/api/players/me/export")
    assert [len(export[part]) for part in ("matches", "rounds", "reports")] == [1, 1, 1]
    assert (export["name"], export["mute"]["reason"]) == ("Ada", "x")
    assert (await bea.read("/api/players/me"))["name"] == "u2"
    replay = await ada.read(f"{match}/rounds/1")
    assert (replay["names"], replay["steps"][0]["seq"] > 0) == (["Ada", "Player"], True)
    assert any(event.get("hand") for event in replay["steps"][0]["events"])
