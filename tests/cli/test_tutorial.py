"""The code in docs/your-own-game.md, run as it is written, and the reference beside it."""

import re
import subprocess
import sys

import pytest

import cardhall_engine
from support.processes import ROOT
from support.waiting import PATIENCE_SECONDS

TUTORIAL = (ROOT / "docs/your-own-game.md").read_text()


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", TUTORIAL, re.S)


def patched(source, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert source.count(old) == 1
    return source.replace(old, new)


def python(*words):
    command = [sys.executable, *words]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE_SECONDS)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    game, tests, player = blocks("python")
    for diff in blocks("diff"):
        game = patched(game, diff)
    for name, text in ("eights.py", game), ("test_eights.py", tests), ("play.py", player):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def test_its_tests_pass(folder):
    assert "3 passed" in python("-m", "pytest", "test_eights.py")


def test_it_installs_from_the_folder_that_holds_all_its_files(folder, tmp_path):
    (tmp_path / "pyproject.toml").write_text(*blocks("toml"))

    python("-m", "uv", "pip", "install", "--python", sys.executable, "--target", "site", ".")

    assert [path.name for path in tmp_path.glob("site/*.py")] == ["eights.py"]


def test_it_ends_in_a_whole_match(folder, processes):
    server = processes.server("--game", "eights:GAME")

    *_, totals, ranks = python("play.py", server.url).splitlines()

    assert min(map(int, re.findall(r"-\d+", totals))) <= -20
    assert re.fullmatch(r"Ranks: \(\d, \d, \d\)", ranks)
    assert "ERROR" not in server.output


def test_the_reference_has_every_public_name():
    code = " ".join(re.findall("`(.*?)`", (ROOT / "docs/game-kit.md").read_text()))

    assert set(cardhall_engine.__all__) - set(re.findall(r"\w+", code)) == set()
