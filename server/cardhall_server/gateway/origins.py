"""Which web pages may call."""

from collections.abc import Mapping, Sequence
from urllib.parse import SplitResult, urlsplit

_OWN_MACHINE = ("localhost", "127.0.0.1", "::1")

REFUSAL = "Pages of this origin may not connect. The server's --origins lets them."


def origin_allowed(headers: Mapping[str, str], allowed: Sequence[str]) -> bool:
    """What is no browser sends no origin. This server's own pages and local ones are let in."""
    origin, host = headers.get("origin"), headers.get("host", "")
    if origin is None or "*" in allowed or origin.lower() in allowed:
        return True
    return _parts(origin).hostname in _OWN_MACHINE or is_own_page(origin, host)


def is_own_page(url: str, host: str) -> bool:
    return host != "" and _parts(url).netloc == host.lower()


def _parts(url: str) -> SplitResult:
    try:
        return urlsplit(url.lower())
    except ValueError:
        return urlsplit("")
