"""The processes of a benchmark: a Redis and servers on loopback, each pinned to a core."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CARDHALL = [sys.executable, "-m", "cardhall_server"]
# The server has one core to itself. Redis and the bots share another.
SERVER_CORE, OTHER_CORE = sorted(os.sched_getaffinity(0))[:2]


@dataclass
class Service:
    url: str
    pid: int

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def memory_kib(self) -> int:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") // 1024


def _pinned(core: int, command: list[str]) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *command]


@contextmanager
def _running(core: int, command: list[str], ready: str) -> Iterator[tuple[str, int]]:
    with subprocess.Popen(_pinned(core, command), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            found = next(match for line in process.stdout if (match := re.search(ready, line)))
            yield found.group(), process.pid
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def redis() -> Iterator[Service]:
    """Append-only, synced each second."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]
        command = ["redis-server", *flags, "--appendonly", "yes"]
        with _running(OTHER_CORE, command, "Ready to accept") as (_, pid):
            yield Service(f"redis://127.0.0.1:{port}", pid)


@contextmanager
def server(*flags: str) -> Iterator[Service]:
    command = [*CARDHALL, "serve", "--dev", "--port", "0", *flags]
    with _running(SERVER_CORE, command, r"ws://\S+") as (url, pid):
        yield Service(url, pid)


def load(target: Service, **flags: object) -> subprocess.Popen[str]:
    words = [word for k, v in flags.items() for word in (f"--{k.replace('_', '-')}", str(v))]
    command = _pinned(OTHER_CORE, [*CARDHALL, "load", target.url, "--json", *words])
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def result_of(bots: subprocess.Popen[str]) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(bots.communicate()[0])
    return result
