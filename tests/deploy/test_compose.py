"""The Compose file, with its containers' commands run as processes on loopback."""

import asyncio
import subprocess

import pytest
import yaml

from support.calls import ADMIN_TOKEN
from support.processes import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_only_the_proxy_publishes_a_port():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]


def test_redis_syncs_each_write_and_evicts_nothing(processes):
    _, *flags = SERVICES["redis"]["command"].split()
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}

    redis = processes.redis(*flags)

    assert {name: redis.command("CONFIG", "GET", name)[1].decode() for name in wanted} == wanted


@pytest.mark.parametrize(
    ("given", "status"), [({"CARDHALL_ADMIN_TOKEN": ADMIN_TOKEN}, 200), ({}, 403)]
)
async def test_the_admin_token_is_the_operators_or_none(servers, caller, given, status):
    # Compose fills in variables as a shell does.
    command = [
        "/bin/sh",
        "-c",
        f'echo "{SERVICES["node1"]["environment"]["CARDHALL_ADMIN_TOKEN"]}"',
    ]
    token = await asyncio.to_thread(subprocess.check_output, command, env=given, text=True)

    server = await servers.start(admin_token=token)

    assert (await caller(server, ADMIN_TOKEN).get("/api/admin/reports")).status_code == status
