"""Finds a script that depends on the order of a set, for `cardhall check`.

That order is the same within a process, so only other processes can show it.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from cardhall_engine import Fault
from cardhall_engine.checking.repeatability import ADVICE, trace
from cardhall_engine.registry import game_from

_HASH_SEEDS = range(1, 5)
_MOST_ROUNDS = 20


def check_set_order(name: str, rounds: int) -> None:
    """`name` is as `cardhall check` was given it. Raises `Fault`."""
    with ThreadPoolExecutor() as pool:
        traces = pool.map(partial(_trace_elsewhere, name, min(rounds, _MOST_ROUNDS)), _HASH_SEEDS)
    for lines in zip(*traces, strict=False):
        if len({*lines}) > 1:
            place = lines[0].split(" ", 2)[2]
            finding = f"Another process plays otherwise before {place}. Sort each set that is used."
            raise Fault("unrepeatable", f"{finding} {ADVICE}")


def _trace_elsewhere(name: str, rounds: int, hash_seed: int) -> list[str]:
    command = [sys.executable, "-m", __name__, name, str(rounds)]
    env = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
    output = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    return output.splitlines()


if __name__ == "__main__":
    output, sys.stdout = sys.stdout, sys.stderr  # the script may print
    print(*trace(game_from(sys.argv[1]), int(sys.argv[2])), sep="\n", file=output)
