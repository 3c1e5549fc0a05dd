import json
import os
import subprocess
import sys

from support.processes import ROOT


def test_a_short_run_of_chaos_loses_nothing():
    command = [sys.executable, "-m", "chaos", "--faults", "3", "--tables", "4", "--json"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}

    result = json.loads(subprocess.check_output(command, env=environment))

    assert [result[count] for count in ("faults", "lost", "repeated", "stuck")] == [3, 0, 0, 0]
    assert result["steps_compared"] > result["acknowledged"] > 0
