"""`scripts/bench instructions`, on a few moves."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

RUN = Path(__file__).parents[2] / "bench/instructions/run"

pytestmark = pytest.mark.slow


def count(game):
    command = [RUN, "--game", game, "--moves", "100", "--json"]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_count_of_a_move_repeats():
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(count, ["bluff", "bluff"]))

    for run in runs:
        assert (run.returncode, run.stdout.count("\n")) == (0, 1), run.stderr
    first, second = (json.loads(run.stdout)["per_move"] for run in runs)
    assert first == pytest.approx(second, rel=0.01)
    assert 50_000 < first["bluff"] < 500_000  # neither nothing, nor the server's start


def test_an_unknown_game_is_refused_with_those_that_there_are():
    run = count("snap")

    assert run.returncode == 2
    assert "There is no game snap. Choose of bluff, " in run.stderr


def test_a_game_that_a_revision_lacks_is_counted_with_no_ratio():
    command = [RUN, "3ba690c", "--game", "euchre", "--moves", "20", "--json"]

    run = subprocess.run(command, capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    assert (list(result["per_move"]), result["to_revision"]) == (["euchre"], {})
