"""A PostgreSQL beside Redis, and the rounds and matches that wait for it."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import machine
from busy import metrics

_POLL_SECONDS, _PATIENCE_SECONDS = 0.25, 30


class Backlog(NamedTuple):
    """What was not yet in the database when play stopped, and the wait until it was."""

    rounds: int
    matches: int
    seconds: float
    emptied: bool


@dataclass
class Database:
    url: str
    pid: int
    sql: Callable[[str], str]

    def cpu_seconds(self) -> float:
        """Of all its processes, past and present."""
        of_ended = sum(map(int, _stat(self.pid)[13:15])) / os.sysconf("SC_CLK_TCK")
        of_running = 0.0
        for pid in _family(self.pid):
            with suppress(OSError):
                of_running += machine.cpu_seconds(pid)
        return of_ended + of_running

    def rows(self) -> Counter[str]:
        tables = ("rounds", "matches")
        return Counter({name: int(self.sql(f"SELECT count(*) FROM {name}")) for name in tables})


@contextmanager
def started() -> Iterator[Database]:
    """With `fsync` on, which the tests turn off."""
    with machine.postgres("fsync=on") as postgres:
        for pid in _family(postgres.process.pid):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(pid, {machine.OTHER_CORE})
        yield Database(postgres.url, postgres.process.pid, postgres.sql)


def drain(server: machine.Service) -> Backlog:
    """Waits until the database has every round and match that has ended."""
    start = time.monotonic()
    at_first = left = _waiting(server)
    while any(left) and time.monotonic() - start < _PATIENCE_SECONDS:
        time.sleep(_POLL_SECONDS)
        left = _waiting(server)
    return Backlog(*at_first, time.monotonic() - start, not any(left))


def _waiting(server: machine.Service) -> tuple[int, int]:
    now = metrics(server)
    rounds = now["rounds"] - now["rounds_archived"]
    return int(rounds), int(now["matches"] - now["matches_recorded"])


def _family(parent: int) -> list[int]:
    family = [parent]
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if int(_stat(pid)[1]) == parent:
                family.append(pid)
    return family


def _stat(pid: int) -> list[str]:
    """The fields that follow the process's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
