"""Writing a script: `cardhall new`, `serve --reload`, and what `check` says."""

import asyncio
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from cardhall_client import Refused, connect
from support.processes import CARDHALL, cardhall, free_port
from support.waiting import PATIENCE_SECONDS, wait_until


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "--game short_whist:GAME" in cardhall("new", " Short-Whist").stdout
    monkeypatch.chdir("short_whist")
    return Path("short_whist.py")


def edit(rules, old, new):
    assert old in rules.read_text()
    rules.write_text(rules.read_text().replace(old, new))


def test_a_new_game_passes_its_tests_and_installs(rules):
    tested = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    install = ["uv", "pip", "install", "--python", sys.executable, "--target", "site", "."]
    subprocess.run(install, check=True, capture_output=True)

    assert "3 passed" in tested.stdout
    (entry_points,) = Path("site").glob("*/entry_points.txt")
    assert "short_whist = short_whist:GAME" in entry_points.read_text()


@pytest.mark.parametrize("name", ["mine", "random", "hearts", "../up", "7up"])
def test_a_name_that_is_taken_or_can_t_be_imported_makes_nothing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()

    made = cardhall("new", name)

    assert (made.returncode, len(made.stderr.splitlines())) == (1, 1)
    assert [*tmp_path.rglob("*")] == [tmp_path / "mine"]


def test_the_server_picks_up_edits_also_after_a_broken_one(rules):
    port, log = free_port(), Path("log")
    command = [*CARDHALL, "serve", "--dev", "--reload", "--game", "short_whist:GAME", "--port"]

    with (
        log.open("w") as out,
        subprocess.Popen([*command, str(port)], stdout=out, stderr=out) as up,
    ):
        try:
            wait_until(lambda: "ws://" in log.read_text())
            edit(rules, "as many tricks", '""" all the tricks')
            wait_until(lambda: "SyntaxError" in log.read_text())
            edit(rules, '""" all', "all")
            wait_until(lambda: log.read_text().count("ws://") == 2)

            assert "Take all the tricks" in httpx.get(f"http://127.0.0.1:{port}/api/games").text
        finally:
            up.terminate()
    assert up.wait(PATIENCE_SECONDS) == 0


@pytest.mark.parametrize("flags", [["--dev"], ["--dev", "--reload"]])
def test_only_a_server_for_editing_logs_the_message_of_the_rules_exception(rules, flags):
    edit(rules, "following or hand", "following")
    port, log = free_port(), Path("log")
    command = [*CARDHALL, "serve", *flags, "--game", "short_whist:GAME", "--port", str(port)]

    async def deal():
        async with connect(f"ws://127.0.0.1:{port}/ws", name="Ada") as client:
            room = await client.join(game="short_whist")
            await room.fill_with_bots()
            with pytest.raises(Refused):
                await room.ready()

    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as up:
        try:
            wait_until(lambda: "ws://" in log.read_text())
            asyncio.run(deal())
            wait_until(lambda: "short_whist.py:21" in log.read_text())
        finally:
            up.terminate()

    assert ("needs at least one choice" in log.read_text()) == ("--reload" in flags)


def test_check_finds_the_order_of_a_set(rules):
    edit(rules, "[Play(card) for card in following or hand]", "plays")
    plays = "plays = [Play(c) for s in {*'SHDC'} for c in following or hand if c.suit == s]"
    edit(rules, "            play = ", f"            {plays}\n            play = ")

    checked = cardhall("check", "short_whist:GAME", "--rounds", 1)

    assert checked.returncode == 1
    assert "unrepeatable: Another process" in checked.stdout
    assert "short_whist.py, line 22" in checked.stdout


@pytest.mark.parametrize("command", ["check", "simulate"])
def test_an_exception_shows_the_author_s_line_alone(rules, command):
    edit(rules, "t.move(play.card, trick)", "t.move(play.card.name, trick)")

    ran = cardhall(command, "short_whist:GAME", "--rounds", 1)

    assert (ran.returncode, ran.stderr.count("  File ")) == (1, 1)
    assert "t.move(play.card.name, trick)" in ran.stderr
    assert "cardhall_engine" not in ran.stderr
