"""`cardhall serve --reload`: runs the server as a child, and starts it again after each edit."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

_CHILD = "_CARDHALL_RELOADED"
_POLL_SECONDS = 0.3


def is_child() -> bool:
    return _CHILD in os.environ


def run() -> None:
    """Until SIGINT or SIGTERM. A server that can't start is tried again at the next edit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    command = [sys.executable, "-m", "cardhall_server", *sys.argv[1:]]
    # Python takes a file of the same size and second for the one that it has compiled.
    env = os.environ | {_CHILD: "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with suppress(KeyboardInterrupt):
        while True:
            files = _edit_times()
            with subprocess.Popen(command, env=env) as server:
                try:
                    while _edit_times() == files:
                        time.sleep(_POLL_SECONDS)
                finally:
                    server.terminate()
            print("A file has changed, so the server starts again.", flush=True)


def _edit_times() -> dict[Path, int]:
    """Of the Python files in the working folder, but not in hidden folders or environments."""
    times = {}
    for folder, folders, names in os.walk("."):
        skips = "pyvenv.cfg" in names
        folders[:] = [] if skips else [f for f in folders if f[0] != "." and f != "node_modules"]
        for path in (Path(folder, name) for name in names if name.endswith(".py")):
            with suppress(OSError):  # an editor is replacing it
                times[path] = path.stat().st_mtime_ns
    return times
