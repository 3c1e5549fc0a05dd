"""Which web pages may call."""

from collections.abc import Mapping, Sequence
from urllib.parse import SplitResult, urlsplit

_OWN_MACHINE = ("localhost", "127.0.0.1", "::1")

REFUSAL = "Pages of this origin may not connect. The server's --origins lets them."


def origin_allowed(headers: Mapping[str, str], allowed: Sequence[str]) -> bool:
    """What is no browser sends no origin. This server's own pages and local ones are let in."""
    origin = headers.get("origin")
    if origin is None or "*" in allowed or origin.lower() in allowed:
        return True
    return _parts(origin).hostname in _OWN_MACHINE or is_own_page(origin, headers)


def is_own_page(url: str, headers: Mapping[str, str]) -> bool:
    """Whether the page is on the host that was called. `TrustedProxies` has vetted the headers."""
    page = _parts(url)
    usual_port = ":443" if page.scheme == "https" else ":80"
    hosts = headers.get("host", ""), *headers.get("x-forwarded-host", "").split(",")
    return page.netloc != "" and any(
        host.strip().lower() in (page.netloc, page.netloc + usual_port) for host in hosts
    )


def _parts(url: str) -> SplitResult:
    try:
        return urlsplit(url.lower())
    except ValueError:
        return urlsplit("")
