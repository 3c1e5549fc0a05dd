"""A real PostgreSQL on loopback, which may be stopped, frozen and started again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from support.waiting import PATIENCE_SECONDS, wait_until

USER, PASSWORD = "cardhall", "pg-s3cret"
_READY = "ready to accept"
# It refuses to run as root.
_AS = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
# A language's order of text, as most servers have, shows a query that counts on the order of bytes.
_LOCALES = (
    ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"],
    ["--locale=en_US.UTF-8"],
    ["--locale=C"],
)


class Postgres:
    """Made by `Processes.postgres`. `settings` are like "shared_buffers=1GB"."""

    def __init__(self, log, port, settings, standby_of=None):
        self._standby_of = standby_of
        self.log, self.port, self.process = log, port, None
        self._settings = ["fsync=off", "listen_addresses=127.0.0.1", "unix_socket_directories="]
        self._settings += ["max_connections=200", f"port={port}", *settings]
        self._numbers = count()
        self.log.touch()

    def __enter__(self):
        # Not in the test's own folder, which no other user may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="cardhall-postgres-"))
        (self.folder / "password").write_text(PASSWORD)
        if _AS:
            os.chown(self.folder, _AS["user"], _AS["group"])
        if self._standby_of:
            command = ["pg_basebackup", "-D", "data", "-RN", "-c", "fast", "-d", self._standby_of]
            subprocess.run(command, cwd=self.folder, check=True, **_AS)
            return self
        command = ["initdb", "-D", "data", "-U", USER, "-E", "UTF8", "--no-sync"]
        command += ["--auth=scram-sha-256", "--pwfile=password"]
        for locale in _LOCALES:
            made = subprocess.run(
                [*command, *locale], cwd=self.folder, capture_output=True, text=True, **_AS
            )
            if made.returncode == 0:
                return self
        shutil.rmtree(self.folder)
        raise AssertionError(made.stderr)

    def __exit__(self, *details):
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def output(self):
        return self.log.read_text()

    @property
    def url(self):
        """That of the database which it comes with."""
        return self.url_of("postgres")

    def url_of(self, name):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def start(self):
        earlier = self.output.count(_READY)
        command = ["postgres", "-D", "data", *(f"--{setting}" for setting in self._settings)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **_AS)
        wait_until(lambda: self.output.count(_READY) > earlier or not self.running)
        assert self.running, self.output
        return self

    def give(self, name, content):
        """A file that only the server may read, such as a key."""
        file = self.folder / "data" / name
        file.write_bytes(content)
        file.chmod(0o600)
        if _AS:
            os.chown(file, _AS["user"], _AS["group"])

    def stop(self):
        """As its operator would."""
        self._end(signal.SIGINT)

    def kill(self):
        """As in a crash: it recovers at its next start."""
        self._end(signal.SIGQUIT)

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        family = [*map(int, found.stdout.split()), self.process.pid]
        _signal_all(family, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal_all(family, signal.SIGCONT)

    def sql(self, statement, url=None):
        """The result as text, a row a line."""
        command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", statement, url or self.url]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def database(self, how=""):
        """The URL of a new and empty database, which stays until the server goes.

        A DROP would wait for any node that is logging in, whose loop it would be blocking.
        """
        name = f"players_{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {how}")
        return self.url_of(name)

    def _end(self, number):
        if self.running:
            self.process.send_signal(number)
            self.process.wait()


def _signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
