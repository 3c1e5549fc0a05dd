"""Makes a fork of a node safe for a game's code."""

import gc
import logging
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

TO_PARENT = 3  # the one file that a fork keeps, besides the standard ones
_MOST_NEW_BYTES = 256 * 1024 * 1024


def isolate(to_parent: int) -> None:
    """After this, nothing that happens in a fork reaches a socket, the store or the log."""
    gc.freeze()  # so that none of the node's objects is finalized
    logging.disable()
    signal.set_wakeup_fd(-1)
    for number in signal.SIGPROF, signal.SIGALRM:
        signal.signal(number, signal.SIG_DFL)  # which ends the process, even in a C call
    os.dup2(to_parent, TO_PARENT)
    os.closerange(TO_PARENT + 1, os.sysconf("SC_OPEN_MAX"))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Only Linux tells the size, and keeps to the limit. A lower limit may be set already.
    with suppress(FileNotFoundError, ValueError):
        pages = int(Path("/proc/self/statm").read_text().split()[5])
        most = pages * resource.getpagesize() + _MOST_NEW_BYTES
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
