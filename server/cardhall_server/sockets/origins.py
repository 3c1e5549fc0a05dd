"""Which web pages may open a socket."""

from collections.abc import Sequence
from urllib.parse import urlsplit

_OWN_MACHINE = ("localhost", "127.0.0.1", "::1")


def origin_allowed(origin: str | None, host: str, allowed: Sequence[str]) -> bool:
    """What is no browser sends no origin. This server's own pages and local ones are let in."""
    if origin is None or "*" in allowed or origin.lower() in allowed:
        return True
    try:
        page = urlsplit(origin.lower())
    except ValueError:
        return False
    return page.hostname in _OWN_MACHINE or (page.netloc != "" and page.netloc == host.lower())
