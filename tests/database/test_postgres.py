"""PostgreSQL as hosts set it up: TLS, poolers, standbys, encodings and rights."""

import asyncio
import os
import socket
import ssl
import subprocess
from itertools import count
from unittest.mock import patch

import pytest
import trustme
from sqlalchemy import Column, Integer, Table, text

from cardhall_server.database import migrations
from cardhall_server.database.database import lock
from cardhall_server.database.errors import DatabaseAway
from cardhall_server.database.tables import metadata, signing_keys
from cardhall_server.settings import BadSetting
from support.postgres import PASSWORD, USER
from support.processes import free_port

_ROLES = count()


def add(db, key):
    db.execute(signing_keys.insert().values(key=key, stored_ms=0))


def ask(db, query):
    return db.scalar(text(query))


def with_hosts(url, *ports):
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    return f"postgresql://{USER}:{PASSWORD}@{hosts}/{url.rpartition('/')[2]}"


async def test_the_systems_roots_check_the_server(opened, processes, tmp_path, monkeypatch):
    server, authority = processes.postgres(), trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    server.give("server.key", certificate.private_key_pem.bytes())
    server.give("server.crt", certificate.cert_chain_pems[0].bytes())
    server.sql("ALTER SYSTEM SET ssl = on")
    server.stop()
    server.start()
    url = f"{server.url}?sslmode=verify-full&sslrootcert=system&channel_binding=require"

    with pytest.raises(DatabaseAway, match="certificate verify failed") as refusal:
        await opened(url)
    assert not refusal.value.passing

    authority.cert_pem.write_to_path(roots := str(tmp_path / "roots.pem"))
    paths = ssl.get_default_verify_paths()._replace(cafile=roots)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    with patch.dict(os.environ):
        os.environ.pop("SSL_CERT_FILE", None)
        database = await opened(url)
        assert await database.read(ask, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")


async def test_parameters_reach_libpq_and_the_server(opened, postgres, shared_postgres):
    shared_postgres.sql("CREATE SCHEMA cards", postgres)
    database = await opened(f"{postgres}?keepalives_idle=77&options=-c%20search_path%3Dcards")

    def keepalive_seconds(db):
        with socket.socket(fileno=os.dup(db.connection.driver_connection.fileno())) as copy:
            return copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE)

    assert await database.read(keepalive_seconds) == 77
    assert await database.read(ask, "SHOW application_name") == "cardhall"
    assert shared_postgres.sql("SELECT count(*) FROM cards.signing_keys", postgres) == "0"


async def test_a_service_file_may_say_it_all(
    opened, postgres, shared_postgres, tmp_path, monkeypatch
):
    lines = ["[cards]", "host=127.0.0.1", f"port={shared_postgres.port}", f"user={USER}"]
    lines += [f"password={PASSWORD}", f"dbname={postgres.rpartition('/')[2]}"]
    (tmp_path / "services").write_text("\n".join([*lines, "application_name=north", ""]))
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))

    database = await opened("postgresql://?service=cards")

    assert await database.read(ask, "SHOW application_name") == "north"
    with pytest.raises(DatabaseAway, match='service "typo" not found') as refusal:
        await opened("postgresql://?service=typo")
    assert not refusal.value.passing


async def test_nodes_share_a_pooler_in_transaction_mode(
    opened, processes, postgres, shared_postgres
):
    url = with_hosts(postgres, processes.pgbouncer(shared_postgres, connections=2).port)
    nodes = await asyncio.gather(opened(url), opened(url))

    def add_two(db):
        lock(db, 2)
        keys = ask(db, "SELECT count(*) FROM signing_keys")
        rows = [{"key": b"%d" % key, "stored_ms": 0} for key in (keys, keys + 1)]
        db.execute(signing_keys.insert(), rows)
        return ask(db, "SHOW idle_in_transaction_session_timeout")

    timeouts = await asyncio.gather(*(node.write(add_two) for node in nodes * 15))

    assert set(timeouts) == {"5s"}
    assert await nodes[0].read(ask, "SELECT count(*) FROM signing_keys") == 60
    # The pooler's other clients find nothing of the nodes' in either connection.
    left = "SELECT current_setting('statement_timeout'), count(*) FROM pg_prepared_statements"
    assert [shared_postgres.sql(left, url) for _ in range(2)] == ["0|0", "0|0"]


async def test_the_primary_is_found_behind_a_standby_and_after_a_failover(opened, processes):
    primary = processes.postgres("synchronous_standby_names=*")
    standby = processes.postgres(standby_of=primary.url)
    database = await opened(with_hosts(primary.url, standby.port, primary.port))
    await database.write(add, b"before")

    await asyncio.to_thread(primary.kill)
    with pytest.raises(DatabaseAway, match=r"(?s)standby.*refused") as outage:
        await database.write(add, b"lost")
    assert outage.value.passing
    await asyncio.to_thread(standby.sql, "SELECT pg_promote()")

    await database.write(add, b"after")
    assert await database.read(ask, "SELECT count(*) FROM signing_keys") == 2


async def test_silent_and_dead_hosts_leave_time_for_the_next(opened, postgres, shared_postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ports = silent.getsockname()[1], free_port(), shared_postgres.port
        database = await opened(f"{with_hosts(postgres, *ports)}?connect_timeout=30")

        await database.write(add, b"key")


async def test_a_node_names_an_encoding_that_is_not_utf8(servers, shared_postgres):
    url = shared_postgres.database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")

    with pytest.raises(BadSetting, match=r"encoding is LATIN1, .*UTF8"):
        await servers.start(database=url)

    assert shared_postgres.sql("SELECT to_regclass('signing_keys')", url) == ""


class Host:
    """A database with an owner who is no superuser, a web API's role, and a second user."""

    def __init__(self, server, url):
        self._server, self._url, number = server, url, next(_ROLES)
        self.owner, self.api, self.second = (f"{name}{number}" for name in ("own", "Web %", "two"))
        for role in self.owner, self.api, self.second:
            self.sql(f"CREATE ROLE \"{role}\" LOGIN PASSWORD '{PASSWORD}'")
        self.sql(f"GRANT ALL ON SCHEMA public TO {self.owner}")

    def sql(self, statement):
        return self._server.sql(statement, self._url)

    def url_of(self, role):
        return self._url.replace(f"//{USER}:", f"//{role}:")

    def grant_new_tables(self, to=None, where="IN SCHEMA public"):
        for kind in "TABLES", "SEQUENCES":
            granting = f"GRANT ALL ON {kind} TO " + (to or f'"{self.api}", {self.owner}')
            self.sql(f"ALTER DEFAULT PRIVILEGES FOR ROLE {self.owner} {where} {granting}")

    def open_to_api(self):
        return self.sql(f"""
            SELECT relname FROM pg_class
            WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S')
            AND has_table_privilege('{self.api}', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE')
        """).split()


@pytest.fixture
def host(shared_postgres, postgres):
    return Host(shared_postgres, postgres)


@pytest.mark.parametrize("how", [{}, {"where": ""}, {"to": "PUBLIC"}])
async def test_a_web_api_keeps_no_right_on_any_table_but_the_studios(opened, host, how):
    host.grant_new_tables(**how)
    host.sql(f"SET ROLE {host.owner}; CREATE TABLE shop (item text)")

    database = await opened(host.url_of(host.owner))

    assert host.open_to_api() == ["shop"]
    await database.write(add, b"key")


async def test_the_owners_backup_is_whole_and_is_closed_again_once_restored(opened, host, caplog):
    url = host.url_of(host.owner)
    await (await opened(url)).write(add, b"key")
    dump = await asyncio.to_thread(subprocess.check_output, ["pg_dump", "--format=custom", url])
    host.grant_new_tables()
    restore = ["pg_restore", "--clean", "--no-owner", "--dbname", url]
    await asyncio.to_thread(subprocess.run, restore, input=dump, check=True)
    assert "signing_keys" in host.open_to_api()

    database = await opened(url)

    assert host.open_to_api() == []
    assert await database.read(ask, "SELECT key FROM signing_keys") == b"key"
    assert [record.roles for record in caplog.records] == [[f'"{host.api}"']]


async def test_the_table_of_a_later_migration_is_never_open(opened, host, monkeypatch):
    later, upgrade = (
        Table("later", metadata, Column("id", Integer, primary_key=True)),
        migrations.upgrade,
    )
    monkeypatch.setattr(migrations, "upgrade", lambda db: (upgrade(db), later.create(db)))
    host.grant_new_tables()
    try:
        await opened(host.url_of(host.owner))
    finally:
        metadata.remove(later)

    assert (host.sql("SELECT count(*) FROM later"), host.open_to_api()) == ("0", [])


@pytest.mark.parametrize("grant", ["{owner}", "ALL ON ALL TABLES IN SCHEMA public"])
async def test_a_second_user_keeps_what_was_granted_on_purpose(opened, host, grant):
    host.grant_new_tables()
    await (await opened(host.url_of(host.owner))).write(add, b"first")
    host.sql(f"GRANT {grant.format(owner=host.owner)} TO {host.second}")
    await opened(host.url_of(host.owner))

    second = await opened(host.url_of(host.second))
    await second.write(add, b"second")

    assert await second.read(ask, "SELECT count(*) FROM signing_keys") == 2
