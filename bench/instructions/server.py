"""A real server and a real Redis, with valgrind counting the server's instructions."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import machine

# With no window, a commit has what came while the server was stopped. With no hold, each step is
# written at once, as at a table of people.
_FLAGS = "--port 0 --dev --commit-window-ms 0 --hold-ms 0"


@dataclass
class CountedServer:
    url: str
    pid: int
    profile: Path

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """What is sent meanwhile reaches it all at once."""
        self._wait_for_state("S")
        os.kill(self.pid, signal.SIGSTOP)
        self._wait_for_state("T")
        yield
        os.kill(self.pid, signal.SIGCONT)

    def begin_count(self) -> None:
        self._tell("instrumentation", "on")

    def end_count(self) -> int:
        """The instructions since `begin_count`."""
        self._tell("dump")
        (dump,) = self.profile.parent.glob(f"{self.profile.name}.*")
        (total,) = re.findall(r"^totals: (\d+)", dump.read_text(), re.MULTILINE)
        return int(total)

    def _tell(self, *words: str) -> None:
        self._wait_for_state("S")
        subprocess.run(["vgdb", f"--pid={self.pid}", *words], check=True, capture_output=True)

    def _wait_for_state(self, state: str) -> None:
        stat = Path(f"/proc/{self.pid}/stat")
        while (now := stat.read_text().rpartition(") ")[2][0]) != state:
            if now == "Z":
                raise ChildProcessError("The server has ended.")
            time.sleep(0.001)


@contextmanager
def counted_server(python: Path) -> Iterator[CountedServer]:
    with tempfile.TemporaryDirectory() as folder, machine.redis() as redis:
        profile = Path(folder, "callgrind")
        tool = ["valgrind", "--tool=callgrind", "--instr-atstart=no"]
        tool += [f"--callgrind-out-file={profile}"]
        serve = [str(python), str(Path(__file__).with_name("steady.py")), "serve"]
        command = ["env", "PYTHONHASHSEED=0", *tool, *serve, *_FLAGS.split(), "--redis", redis.url]
        with machine.serving(None, command) as service:
            yield CountedServer(service.url, service.pid, profile)
