"""The code in docs/your-own-game.md, run as it is written, and the reference beside it."""

import re
import subprocess
import sys

import pytest

import cardhall_engine
from cardhall_client import MatchOver, Prompt, connect
from cardhall_engine import script
from support.processes import ROOT
from support.waiting import PATIENCE_SECONDS

TUTORIAL = (ROOT / "docs/your-own-game.md").read_text()


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", TUTORIAL, re.S)


def python(*words):
    command = [sys.executable, *words]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE_SECONDS)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    game, tests = blocks("python")
    for name, text in ("crazy_eights.py", game), ("test_crazy_eights.py", tests):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def test_its_game_is_the_example_and_is_in_the_readme():
    game = blocks("python")[0]

    assert (ROOT / "examples/crazy_eights.py").read_text().endswith(game)
    assert game in (ROOT / "README.md").read_text()


def test_its_tests_pass(folder):
    assert "2 passed" in python("-m", "pytest", "test_crazy_eights.py")


def test_it_installs_from_the_folder_that_holds_all_its_files(folder, tmp_path):
    (tmp_path / "pyproject.toml").write_text(*blocks("toml"))

    python("-m", "uv", "pip", "install", "--python", sys.executable, "--target", "site", ".")

    assert [path.name for path in tmp_path.glob("site/*.py")] == ["crazy_eights.py"]


async def test_it_ends_in_a_whole_match(folder, processes):
    server = processes.server("--game", "crazy_eights:GAME")
    options = {"seats": 2, "target": 5, "bot_seconds": 0, "next_round_seconds": 0.1}

    async with connect(server.url, name="Ada") as client:
        room = await client.join(await client.create("crazy_eights", options))
        await room.fill_with_bots()
        await room.ready()
        async for event in room:
            if isinstance(event, Prompt):
                await room.move(event, event.default)
            elif isinstance(event, MatchOver):
                break

    assert max(event.totals) >= 5
    assert "ERROR" not in server.output


@pytest.mark.parametrize(("page", "kit"), [("game-kit", cardhall_engine), ("scripts", script)])
def test_the_reference_has_every_public_name(page, kit):
    code = " ".join(re.findall("`(.*?)`", (ROOT / f"docs/{page}.md").read_text()))

    assert set(kit.__all__) - set(re.findall(r"\w+", code)) == set()
