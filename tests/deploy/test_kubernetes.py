"""The Kubernetes example, with its container's command run as a process on loopback."""

import asyncio
import dataclasses
import json
import re
import signal

import pytest
import yaml

from cardhall_server.cluster.membership import _LEAVE_SECONDS
from cardhall_server.database.database import _CLOSE_SECONDS, _MIGRATION_SECONDS, _MOST_SECONDS
from cardhall_server.gateway.close_reasons import CLOSE_TIMEOUT_SECONDS
from cardhall_server.node import _CATCH_UP_SECONDS
from cardhall_server.settings import Settings
from support.live import finish, status_of
from support.processes import ROOT
from support.waiting import until, wait_until

MANIFEST = (ROOT / "deploy/kubernetes.yml").read_text()
DEPLOYMENT, SERVICE, NODES, BUDGET = yaml.safe_load_all(MANIFEST)
POD = DEPLOYMENT["spec"]["template"]
(CONTAINER,) = POD["spec"]["containers"]
(PORT,) = CONTAINER["ports"]
VALUES = {each["name"]: each["value"] for each in CONTAINER["env"] if "value" in each}
PROBES = {
    kind: CONTAINER[f"{kind}Probe"]["httpGet"] for kind in ("startup", "readiness", "liveness")
}
READY = {"startup": 200, "readiness": 200, "liveness": 200}
UNREADY = READY | {"readiness": 503}
# A node sends 80 sockets away a second, which leaves time to probe it on a busy machine.
CROWD = 400


def probe(pod):
    return {kind: status_of(pod, request["path"]) for kind, request in PROBES.items()}


@pytest.fixture
def start_pod(processes, postgres, monkeypatch):
    """As the manifest says, but for the address that it listens on."""

    def start(redis):
        secrets = {"cardhall": {"redis": redis.url, "database": postgres}}
        for variable in CONTAINER["env"]:
            key = variable.get("valueFrom", {}).get("secretKeyRef")
            value = secrets[key["name"]][key["key"]] if key else variable["value"]
            assert isinstance(value, str)
            monkeypatch.setenv(variable["name"], value)
        monkeypatch.setenv("CARDHALL_HOST", "127.0.0.1")
        command, *flags = CONTAINER["args"]
        assert command == "serve"
        return processes.server(*flags)

    return start


def test_the_arguments_go_to_cardhall_and_each_variable_is_a_setting():
    entrypoint = re.search(r"^ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]
    settings = {f"CARDHALL_{field.name.upper()}" for field in dataclasses.fields(Settings)}

    assert CONTAINER.get("command", json.loads(entrypoint)) == ["cardhall"]
    assert {variable["name"] for variable in CONTAINER["env"]} - settings == set()


def test_the_probes_the_services_and_prometheus_reach_the_nodes_port():
    (job,) = yaml.safe_load((ROOT / "deploy/prometheus.yml").read_text())["scrape_configs"]
    (discovery,) = job["dns_sd_configs"]
    services = SERVICE["spec"], NODES["spec"]

    assert VALUES["CARDHALL_HOST"] == "0.0.0.0"
    assert int(VALUES["CARDHALL_PORT"]) == PORT["containerPort"] == discovery["port"]
    assert {request["port"] for request in PROBES.values()} == {PORT["name"]}
    assert {port["targetPort"] for each in services for port in each["ports"]} == {PORT["name"]}
    assert [name.split(".")[0] for name in discovery["names"]] == [NODES["metadata"]["name"]]
    for each in services:
        assert each["selector"] == POD["metadata"]["labels"]
    for each in DEPLOYMENT, BUDGET:
        assert each["spec"]["selector"]["matchLabels"] == POD["metadata"]["labels"]


def test_the_grace_period_covers_the_longest_drain():
    program, seconds = CONTAINER["lifecycle"]["preStop"]["exec"]["command"]
    steps = {
        "preStop": int(seconds),
        "handing rooms over": _LEAVE_SECONDS,
        "sending sockets away": int(VALUES["CARDHALL_DRAIN_SECONDS"]),
        "uvicorn's wait for slow clients": CLOSE_TIMEOUT_SECONDS + 2,
        "the last node's results": _CATCH_UP_SECONDS,
        "giving up the lease": _LEAVE_SECONDS,
        "closing the database": _CLOSE_SECONDS,
    }

    assert program == "sleep"
    assert sum(steps.values()) < POD["spec"]["terminationGracePeriodSeconds"]


def test_a_starting_pod_outlasts_the_longest_migration():
    probe = CONTAINER["startupProbe"]
    seconds = probe["periodSeconds"] * probe["failureThreshold"]

    # A start makes a few other calls to the database.
    assert seconds > _MIGRATION_SECONDS + 6 * _MOST_SECONDS
    assert seconds < DEPLOYMENT["spec"]["progressDeadlineSeconds"]


def test_without_redis_a_pod_is_unready_but_not_restarted(start_pod, processes):
    redis = processes.redis()
    pod = start_pod(redis)
    assert f"journalled in Redis at {redis.url}" in pod.output
    assert "players are kept in postgresql://" in pod.output
    wait_until(lambda: probe(pod) == READY)

    redis.kill()
    wait_until(lambda: probe(pod) == UNREADY)

    redis.start()
    wait_until(lambda: probe(pod) == READY)


async def test_on_sigterm_a_pod_is_unready_but_alive_and_its_table_plays_on(
    start_pod, redis, live, monkeypatch
):
    monkeypatch.setenv("CARDHALL_UNLIMITED_FROM", "127.0.0.1")
    old, new = start_pod(redis), start_pod(redis)
    table = await live.table(old, new, new)
    await table.play_defaults(3)
    crowd = [await live.player(old) for _ in range(CROWD)]
    await until(lambda: probe(old) == READY)

    old.signal(signal.SIGTERM)

    await until(lambda: probe(old) == UNREADY)
    byes = await asyncio.gather(*(player.goodbye() for player in [table[0], *crowd]))
    assert set(byes) == {("restart", True)}
    await until(lambda: not old.running)
    assert old.process.returncode == 0
    await until(lambda: probe(new) == READY)
    await live.resume(table, 0, new)
    await finish(table)
