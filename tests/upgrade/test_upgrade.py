"""The comparison of the latest release's public surface with the working tree's."""

import os
import subprocess
import sys
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest
import uvloop

from support.processes import ROOT, Processes
from upgrade.differences import differences
from upgrade.releases import WORKING_TREE
from upgrade.schemas import normalized
from upgrade.surface import surface_of


def upgrade(*args):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    command = [sys.executable, "-m", "upgrade", *args]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def surface(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("surface")) as processes:
        return uvloop.run(surface_of(WORKING_TREE, processes))


def test_the_public_surface_of_the_latest_release_is_kept():
    result = upgrade()

    assert result.returncode == 0, result.stdout + result.stderr


def test_an_unknown_revision_is_explained():
    result = upgrade("no-such-release")

    assert result.returncode == 1
    assert "no-such-release" in result.stderr
    assert "shallow clone" in result.stderr


@pytest.mark.parametrize(
    "place",
    [
        "commands > serve > --port > default",
        "commands > schema > --language > choices > csharp",
        "commands > verify > argument 1 > required",
        "cardhall_server.app > Settings > (idle_seconds) > default",
        "cardhall_server.app > create_app > (settings)",
        "cardhall_engine > Table > decide",
        "cardhall_client > connect > (token)",
        "cardhall_engine.games.bluff.table > BluffTable",
        "/metrics > cardhall_http_requests > samples > cardhall_http_requests_total > status",
        "/metrics > cardhall_refusals > samples > cardhall_refusals_total > code",
        "/metrics > cardhall_webhooks > samples > cardhall_webhooks_total > outcome",
        "/openapi.json > paths > /AddPlayer > post > operationId",
        "/openapi.json > paths > /api/rooms > get > parameters > limit",
        "/openapi.json > components > schemas > GameEntry > properties > title",
        "cardhall schema > $defs > JoinCommand > properties > since",
        "cardhall schema > error_codes > stale_prompt",
    ],
)
def test_a_change_or_a_removal_fails_the_comparison_and_an_addition_does_not(surface, place):
    *path, name = place.split(" > ")
    other = deepcopy(surface)
    parent = reduce(getitem, path, other)

    was, parent[name] = parent[name], "other"
    assert list(differences(surface, other)) == [f"{place}: was {was!r}, is 'other'"]

    del parent[name]
    assert list(differences(surface, other)) == [f"{place}: removed"]
    assert not list(differences(other, surface))


def test_a_schema_may_be_reworded_and_extended_but_may_not_require_an_old_field():
    old = {"description": "Old", "properties": {"a": {"enum": [1, 2]}}, "required": []}
    new = {"description": "New", "properties": {"b": {}, "a": {"enum": [3, 2, 1]}}}

    assert not list(differences(normalized(old), normalized(new)))
    assert list(differences(normalized(old), normalized(new | {"required": ["a"]}))) == [
        "properties > a > is required: was False, is True"
    ]
