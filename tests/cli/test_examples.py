"""The packages in examples/: installed, found by their entry points, checked and played."""

import ast
import asyncio
import subprocess
import sys

import pytest

import cardhall_engine
from cardhall_client import MatchOver, Prompt, RoundOver, connect
from support.processes import ROOT, cardhall
from support.waiting import PATIENCE_SECONDS

EXAMPLES = ["gin_rummy"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install = ["uv", "pip", "install", "--python", sys.executable, "--target", site, "--no-deps"]
    folders = [ROOT / "examples" / name for name in EXAMPLES]
    subprocess.run([*install, *folders], check=True, capture_output=True)
    return site


@pytest.fixture
def installed(site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))


@pytest.mark.parametrize("name", EXAMPLES)
def test_check_finds_no_fault(installed, name):
    checked = cardhall("check", name, "--rounds", 20)

    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert checked.stdout.startswith(f"{name}: no fault in 20 rounds")


@pytest.mark.parametrize("name", EXAMPLES)
async def test_a_match_is_played_against_bots(installed, processes, redis, name):
    server = processes.server("--redis", redis.url)
    options = {"target": 100, "matches": 1, "bot_seconds": 0, "next_round_seconds": 0.01}
    events = []

    async with asyncio.timeout(2 * PATIENCE_SECONDS), connect(server.url) as client:
        room = await client.join(await client.create(name, options))
        await room.fill_with_bots()
        await room.ready()
        async for event in room:
            events.append(event)
            if isinstance(event, Prompt) and event.default:
                await room.move(event, event.default)

    rounds = [event for event in events if isinstance(event, RoundOver)]
    (over,) = (event for event in events if isinstance(event, MatchOver))
    assert [max(round.totals) >= 100 for round in rounds] == [False] * (len(rounds) - 1) + [True]
    assert (over.reason, over.winners) == ("won", (over.totals.index(max(over.totals)),))
    assert room.shuffles_checked == len(rounds)
    assert "ERROR" not in server.output


@pytest.mark.parametrize("name", EXAMPLES)
def test_only_the_kits_public_names_are_used(name):
    used = set()
    for path in (ROOT / "examples" / name / name).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.ImportFrom(module=module):
                    used |= {f"{module}.{each.name}" for each in node.names}
                case ast.Import():
                    used |= {each.name for each in node.names}
                case ast.Attribute(value=ast.Name(id="hall")):
                    used.add(f"cardhall_engine.{node.attr}")

    public = {"cardhall_engine", *(f"cardhall_engine.{each}" for each in cardhall_engine.__all__)}
    assert "cardhall_engine.Game" in used
    assert {each for each in used if each.startswith("cardhall")} <= public
