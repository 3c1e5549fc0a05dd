"""scripts/chaos on a single server."""

import json

from typer.testing import CliRunner

from chaos import __main__ as chaos
from chaos import single


def run(monkeypatch, flags):
    monkeypatch.setattr(chaos.gc, "set_threshold", lambda *_: None)
    done = CliRunner().invoke(chaos.app, f"{flags} --json", catch_exceptions=False)
    return json.loads(done.stdout), done.exit_code


def test_a_single_server_loses_nothing_to_any_of_its_faults(monkeypatch):
    result, status = run(monkeypatch, f"--only single --faults {len(single.FAULTS)} --tables 8")

    assert ({count: result[count] for count in chaos.MUST_BE_ZERO if result[count]}, status) == (
        {},
        0,
    )
    assert set(result["pause_seconds"]) == {fault.__name__ for fault in single.FAULTS}
    assert result["steps_compared"] > result["acknowledged"] > 0
    assert all(result[count] for count in ("matches", "ratings", "rounds_replayed", "seeks"))


def test_two_runs_add_up():
    cluster = {"tables": 6, "lost": 0, "faults": 2, "p99_ratio": 1.5, "pause_seconds": {"a": 1}}
    alone = {"tables": 6, "lost": 1, "faults": 1, "pause_seconds": {"b": 2}}

    both = chaos.together(cluster, alone)

    assert both == cluster | {"lost": 1, "faults": 3, "pause_seconds": {"a": 1, "b": 2}}
