"""`cardhall load` plays whole matches of any game, whether or not it has the game's code."""

import json

import pytest

from support.processes import ROOT, cardhall

EXAMPLES = f"{ROOT}/tests:{ROOT}/examples/gin_rummy"


def loaded(*args, matches):
    """The first run that is long enough for so many matches. No run may have an error."""
    for seconds in 2, 8, 32:
        run = cardhall("load", *args, "--tables", 1, "--seconds", seconds, "--json")
        assert run.returncode == 0, run.stdout + run.stderr
        if (result := json.loads(run.stdout))["matches"] >= matches:
            return result
    pytest.fail(f"too few matches: {result}")


@pytest.mark.parametrize(
    ("game", "options", "sockets"),
    [
        ("hearts", "target=1", 4),
        ("spades", " Match_Rounds = 1", 4),
        ("holdem", "seats=3, stack=20, double_every=1", 3),
        ("support.colours:GAME", "seats=2,target=1", 2),
        ("gin_rummy:GAME", "match_rounds=1", 2),
    ],
)
def test_it_plays_matches_and_rematches(monkeypatch, game, options, sockets):
    monkeypatch.setenv("PYTHONPATH", EXAMPLES)

    result = loaded("--game", game, "--options", options, matches=2)

    assert (result["sockets"], result["errors"], result["wrong_guesses"]) == (sockets, 0, 0)


def test_without_the_code_it_guesses_its_way_to_a_matchs_end(monkeypatch, processes):
    with monkeypatch.context() as at_the_server:
        at_the_server.setenv("PYTHONPATH", EXAMPLES)
        server = processes.server("--dev", "--game", "support.colours:GAME")

    result = loaded(server.url, "--game", "colours", "--options", "seats=2,target=1", matches=1)

    assert result["errors"] == 0
    assert result["moves"] > result["wrong_guesses"] > 0


@pytest.mark.parametrize("game", ["durak", "blackjack"])
def test_without_the_code_it_plays_a_script_from_its_prompts(monkeypatch, processes, game):
    with monkeypatch.context() as at_the_server:
        at_the_server.setenv("PYTHONPATH", f"{ROOT}/examples")
        server = processes.server("--dev", "--game", f"{game}:GAME")

    result = loaded(server.url, "--game", game, "--options", "seats=2,match_rounds=1", matches=2)

    assert (result["errors"], result["wrong_guesses"]) == (0, 0)


def test_with_the_code_and_a_url_it_does_not_guess(monkeypatch, processes):
    monkeypatch.setenv("PYTHONPATH", EXAMPLES)
    server = processes.server("--dev", "--game", "support.colours:GAME")

    result = loaded(
        server.url, "--game", "support.colours:GAME", "--options", "target=1", matches=1
    )

    assert (result["game"], result["wrong_guesses"]) == ("colours", 0)


def test_a_wrong_option_gets_one_line():
    run = cardhall("load", "--game", "hearts", "--options", "colour=red")

    (line,) = run.stderr.splitlines()
    assert (run.returncode, "target" in line) == (1, True)
