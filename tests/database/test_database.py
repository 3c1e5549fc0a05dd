import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module

import pytest
from alembic import command
from sqlalchemy import func, select, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.util import await_only

from cardhall_server.database import database as module
from cardhall_server.database import migrations, sqlite
from cardhall_server.database.database import lock
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.tables import signing_keys
from cardhall_server.database.url import read_url
from cardhall_server.settings import BadSetting
from cardhall_server.telemetry.metrics import Metrics
from support.postgres import PASSWORD
from support.processes import cardhall
from support.waiting import until


def add(db, key=b"k"):
    db.execute(signing_keys.insert().values(key=key, stored_ms=0))


def count(db):
    return db.scalar(select(func.count()).select_from(signing_keys))


class Pause:
    """Holds a transaction between two of its steps."""

    def __init__(self):
        self.reached, self.over = asyncio.Event(), asyncio.Event()

    def between(self, db, first, second):
        before = first(db)
        self.reached.set()
        await_only(self.over.wait())
        return before, second(db)


def events(caplog):
    return [record.message for record in caplog.records if record.name == "cardhall"]


@pytest.mark.parametrize(
    "written",
    [
        "postgres://{}",
        " PostgreSQL+psycopg2://{} ",
        "postgresql+asyncpg://{}?ssl=false",
        "postgresql://{}?pgbouncer=true&supa=base-pooler.x",
        "postgresql://{}?sslmode=Prefer&connect_timeout=10&keepalives=1&gssencmode=disable",
        "postgresql://{}?options=-c%20work_mem%3D8MB&target_session_attrs=read-write",
    ],
)
async def test_a_postgres_url_is_read_as_people_give_it(opened, postgres, written):
    database = await opened(written.format(postgres.partition("://")[2]))

    assert await database.read(count) == 0
    assert database.url.shown == f"postgresql://{postgres.partition('@')[2]}"


def test_a_file_is_relative_absolute_or_at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))

    for url in "sqlite:///a b.db", f"SQLite+aiosqlite:///{tmp_path}/a b.db", "sqlite:///~/a b.db":
        assert read_url(url).file == tmp_path / "a b.db"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ada:hunter2@127.0.0.1/db",
        "ada:hunter2@127.0.0.1/db",
        "postgresql://ada:hunter2/x@127.0.0.1/db",
        "postgresql://ada:12/hunter2@127.0.0.1/db",
        "postgresql://ada:12?hunter2=x@127.0.0.1/db",
        "postgresql://ada:hunter2@127.0.0.1:99999/db",
        "postgresql://ada:hunter2",
        "sqlite://players.db",
        "sqlite:///players.db?mode=ro",
    ],
)
def test_a_malformed_url_is_refused_with_the_right_form(url):
    with pytest.raises(BadSetting, match=r"--database is not .*://") as refusal:
        read_url(url)

    assert "hunter2" not in str(refusal.value)


def test_a_password_may_hold_an_at_sign_or_be_a_parameter():
    url = read_url("postgresql://ada:a@b#c@127.0.0.1/db?password=d@e")

    assert url.shown == "postgresql://127.0.0.1/db"
    assert url.dsn.startswith("postgresql://ada:a%40b%23c@")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda url: url.replace(PASSWORD, "hunter2"), "password authentication failed"),
        (lambda url: f"{url}_typo", '_typo" does not exist'),
        (lambda url: f"{url}?sslmode=require", "does not support SSL"),
        (lambda url: f"{url}?sslmode=yes", "sslmode"),
        (lambda url: f"{url}?colour=red", '"colour"'),
        (lambda url: f"{url}?connect_timeout=soon", "connect_timeout"),
        (lambda url: f"{url}?channel_binding=require", "channel binding"),
        (lambda url: f"{url}?sslmode=require&sslrootcert=system", "verify-full"),
        (lambda url: url.replace(PASSWORD, "hunter2%zz"), "password authentication failed"),
    ],
)
async def test_a_node_names_what_postgres_refuses(servers, postgres, spoil, cause):
    with pytest.raises(BadSetting, match=cause) as refusal:
        await servers.start(database=spoil(postgres))

    assert not any(word in str(refusal.value) for word in ("hunter2", PASSWORD, "\n"))
    assert not refusal.value.__context__.passing


async def test_a_node_names_a_sqlite_that_is_too_old(servers, tmp_path, monkeypatch):
    import_module("aiosqlite")  # first, or it would keep the false version for all later tests
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")

    for url in "sqlite://", f"sqlite:///{tmp_path}/players.db":
        with pytest.raises(BadSetting, match=r"SQLite 3\.34\.1, and 3\.35 is needed"):
            await servers.start(database=url)


async def test_a_node_names_a_missing_folder_or_a_folder_for_a_file(servers, tmp_path):
    with pytest.raises(BadSetting, match=f"there is no folder {tmp_path}/typo"):
        await servers.start(database=f"sqlite:///{tmp_path}/typo/players.db")
    with pytest.raises(BadSetting, match="not a file"):
        await servers.start(database=f"sqlite:///{tmp_path}")


def test_a_file_that_is_no_database_gets_one_line_and_is_left_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("Buy milk.\n" * 100)

    done = cardhall("serve", "--port", 0, "--database", f"sqlite:///{file}")

    line = f"cardhall: Can't use the database at sqlite:///{file}: file is not a database\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", line)
    assert file.read_text() == "Buy milk.\n" * 100


async def test_a_newer_schema_is_refused_and_left_alone(opened, servers, database):
    newer = await opened(database)
    await newer.write(lambda db: db.execute(text("UPDATE cardhall_version SET version_num='0999'")))

    with pytest.raises(BadSetting, match="version 0999, from a newer release"):
        await servers.start(database=database)

    assert await newer.read(migrations.version_of) == "0999"


async def test_the_migrations_give_the_tables_of_the_code(opened, database):
    await (await opened(database)).write(lambda db: command.check(migrations.alembic_config(db)))


async def test_processes_that_start_at_once_migrate_once(opened, database):
    program = """if True:
        import asyncio, sys, alembic.command, psycopg
        from cardhall_server.database import database, migrations
        upgrade = migrations.upgrade
        migrations.upgrade = lambda db: (print("migrated"), upgrade(db))
        async def main():
            await (db := database.Database(sys.argv[1])).open()
            await db.close()
        print("ready", flush=True)
        sys.stdin.read()
        asyncio.run(main())
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    start = asyncio.create_subprocess_exec
    nodes = [await start(sys.executable, "-c", program, database, **pipes) for _ in range(2)]
    for node in nodes:
        await node.stdout.readline()

    said = await asyncio.gather(*(node.communicate(b"") for node in nodes))

    assert sorted(output for output, _ in said) == [b"", b"migrated\n"]
    assert [node.returncode for node in nodes] == [0, 0]


async def test_a_migration_that_fails_leaves_nothing(opened, database, monkeypatch):
    upgrade = migrations.upgrade
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "upgrade", lambda db: (upgrade(db), add(db), 1 / 0))
        with pytest.raises(DatabaseAway, match="division by zero"):
            await opened(database)

    assert await (await opened(database)).read(count) == 0


async def test_a_read_sees_one_moment_and_holds_up_no_write(opened, database):
    database, pause = await opened(database), Pause()
    reading = asyncio.create_task(database.read(pause.between, count, count))
    await pause.reached.wait()

    await database.write(add)
    pause.over.set()

    assert (await reading, await database.read(count)) == ((0, 0), 1)


async def test_a_read_does_not_wait_for_writes(opened, database):
    database, pause = await opened(database), Pause()
    writes = [asyncio.create_task(database.write(pause.between, count, count)) for _ in range(9)]
    await pause.reached.wait()

    assert await database.read(count) == 0

    pause.over.set()
    await asyncio.gather(*writes)


async def test_writers_under_a_lock_see_each_others_work(opened, database):
    nodes = [await opened(database) for _ in range(3)]

    def add_next(db):
        lock(db, 2)
        add(db, b"%d" % count(db))

    await asyncio.gather(*(node.read(count) for node in nodes * 6))
    await asyncio.gather(*(node.write(add_next) for node in nodes * 6))

    assert await nodes[0].read(count) == 18


async def test_memory_outlives_a_cancelled_call(opened):
    database, pause = await opened(""), Pause()
    writing = asyncio.create_task(database.write(pause.between, add, count))
    await pause.reached.wait()

    writing.cancel()
    await asyncio.wait([writing])
    pause.over.set()

    assert await database.read(count) == 1


async def test_a_bug_is_no_outage_and_changes_nothing(opened, database, caplog):
    database = await opened(database)

    with pytest.raises(IntegrityError):
        await database.write(lambda db: (add(db), add(db)))

    assert (database.away, events(caplog), await database.read(count)) == (False, [], 0)


async def test_a_file_is_private_and_a_locked_one_is_away(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_BUSY_SECONDS", 1)
    database = await opened(f"sqlite:///{tmp_path}/players.db")
    with closing(sqlite3.connect(tmp_path / "players.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(DatabaseAway, match="locked"):
            await database.write(add)
        assert (await database.read(count), database.away) == (0, True)

    await database.write(add)

    assert not database.away
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("players.db*")} == {0o600}


async def test_an_outage_is_logged_once_and_a_restart_is_not_noticed(opened, processes, caplog):
    caplog.set_level("INFO", "cardhall")
    server, metrics = processes.postgres(), Metrics()
    database = await opened(server.url, metrics)

    await asyncio.to_thread(server.kill)
    for _ in range(3):
        with pytest.raises(DatabaseAway):
            await database.write(add)
    assert (metrics.database_away, metrics.database_failures) == (True, 3)
    await asyncio.to_thread(server.start)
    await database.write(add)
    await asyncio.to_thread(server.stop)
    await asyncio.to_thread(server.start)

    assert await database.read(count) == 1
    assert (events(caplog), metrics.database_away) == (["database_away", "database_back"], False)


async def test_a_frozen_server_hangs_no_call_and_no_shutdown(
    opened, postgres, shared_postgres, monkeypatch
):
    database, closing = await opened(postgres), await opened(postgres)

    with shared_postgres.frozen():
        stuck = asyncio.create_task(closing.write(add))
        await until(lambda: closing._running)
        await closing.close()
        with monkeypatch.context() as patch:
            patch.setattr(module, "_MOST_SECONDS", 0.1)
            for call in stuck, database.read(count), database.write(add):
                with pytest.raises(DatabaseAway):
                    await call
        await until(lambda: not database._running)

    assert await database.read(count) == 0


async def test_a_frozen_node_loses_its_lock(opened, postgres):
    frozen, other, pause = await opened(postgres), await opened(postgres), Pause()

    def hold(db):
        setting = db.scalar(text("SHOW idle_in_transaction_session_timeout"))
        assert setting == "5s"
        db.execute(text("SET LOCAL idle_in_transaction_session_timeout = '1s'"))
        lock(db, 2)

    holding = asyncio.create_task(frozen.write(pause.between, hold, add))
    await pause.reached.wait()

    await other.write(lock, 2)

    pause.over.set()
    with pytest.raises(DatabaseAway):
        await holding
    assert await frozen.read(count) == 0


def test_only_a_server_with_postgres_imports_its_driver(tmp_path):
    program = """if True:
        import asyncio, sys
        import cardhall_server.process.workers
        from cardhall_server.database.database import Database
        async def main():
            await (db := Database(sys.argv[1])).open()
            await db.close()
        asyncio.run(main())
        print("psycopg" in sys.modules)
    """
    url = f"sqlite:///{tmp_path}/players.db"

    assert subprocess.check_output([sys.executable, "-c", program, url]) == b"False\n"


def test_only_a_server_imports_sqlalchemy_and_only_a_migration_alembic(postgres):
    program = """if True:
        import asyncio, sys
        import cardhall_server.cli.commands
        print("sqlalchemy" in sys.modules)
        from cardhall_server.database.database import Database
        import cardhall_server.process.workers
        async def main():
            await (db := Database(sys.argv[1])).open()
            await db.close()
        asyncio.run(main())
        print("alembic" in sys.modules)
    """
    said = [subprocess.check_output([sys.executable, "-c", program, postgres]) for _ in range(2)]

    assert said == [b"False\nTrue\n", b"False\nFalse\n"]
