"""Raises the limit on open files, so that a process can hold many sockets.

Each socket is an open file, and the usual limit is 1,024.
"""

import resource

# Where there is no hard limit, the system still refuses a soft one of "unlimited".
_FALLBACK_LIMIT = 1 << 16


def raise_open_file_limit() -> int:
    """Raise this process's limit as far as it may go, and give it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit = max(soft, _FALLBACK_LIMIT if hard == resource.RLIM_INFINITY else hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    return limit
