"""Real processes on loopback: Redis, and `cardhall` itself."""

import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import redis

from support.waiting import PATIENCE_SECONDS, wait_until

CARDHALL = [sys.executable, "-m", "cardhall_server"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def cardhall(*args, **more):
    command = [*CARDHALL, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=2 * PATIENCE_SECONDS, **more
    )


class Process:
    def __init__(self, command, log, ready, port):
        self.argv, self.log, self.ready, self.port = command, log, ready, port

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.argv, stdout=log, stderr=subprocess.STDOUT)
        wait_until(lambda: self.ready in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        return self

    @property
    def output(self):
        return self.log.read_text()

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()


class Redis(Process):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self, *words):
        with redis.Redis(host="127.0.0.1", port=self.port) as client:
            return client.execute_command(*words)


class Server(Process):
    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}/ws"


class Processes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def redis(self, *flags):
        port = free_port()
        folder = self.folder / str(port)
        folder.mkdir()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder]
        return self._start(Redis, [*command, "--save", "", *flags], "Ready to accept", port)

    def server(self, *flags):
        port = free_port()
        return self._start(Server, [*CARDHALL, "serve", "--port", port, *flags], "ws://", port)

    def _start(self, kind, command, ready, port):
        process = kind(list(map(str, command)), self.folder / f"{port}.log", ready, port)
        self.callback(process.kill)
        return process.start()
