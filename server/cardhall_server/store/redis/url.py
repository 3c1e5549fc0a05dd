"""A Redis URL, read. It may list several hosts, and it may name a Sentinel's master."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from redis.asyncio.connection import Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from cardhall_server.store.base import StoreError

Host = tuple[str, int]

_SENTINEL = "+sentinel"


@dataclass(frozen=True)
class RedisUrl:
    """Where Redis is, and how to log in."""

    hosts: list[Host]
    master_name: str | None  # if the hosts are Sentinels
    options: dict[str, Any]  # for redis-py: passwords, TLS, the database
    sentinel_options: dict[str, Any]


def read_url(url: str) -> RedisUrl:
    try:
        return _read(url.strip())
    except ValueError:
        # Not the library's message, which may quote part of a password.
        raise StoreError(
            "the URL is not of the form redis://HOST:PORT or redis+sentinel://HOST:PORT/MASTER. "
            "Use rediss for TLS, and percent-encode a password."
        ) from None


def without_secrets(url: str) -> str:
    """A password may be before an @ or in the query."""
    scheme, separator, rest = url.strip().partition("://")
    if not separator:
        return scheme.rpartition("@")[2]
    return scheme + separator + rest.rpartition("@")[2].partition("?")[0]


def connector(host: Host, options: dict[str, Any]) -> Connection:
    """A connection that is not yet open."""
    options = options | {
        "host": host[0],
        "port": host[1],
        "protocol": 2,
        # `RedisConnection` has its own timeout, and its own retry.
        "socket_timeout": None,
        "socket_connect_timeout": None,
        "retry": Retry(NoBackoff(), 0),
    }
    try:
        connection: Connection = options.pop("connection_class", Connection)(**options)
    except TypeError as error:
        raise StoreError(f"the URL has a bad parameter: {error}") from None
    return connection


def _read(url: str) -> RedisUrl:
    parts = urlsplit(url)
    scheme, path, master_name = parts.scheme, parts.path, None
    if scheme.endswith(_SENTINEL):
        scheme = scheme.removesuffix(_SENTINEL)
        master_name, _, database = unquote(path).strip("/").partition("/")
        path = f"/{database}"
    if scheme not in ("redis", "rediss") or master_name == "":
        raise ValueError
    login, at, listed = parts.netloc.rpartition("@")
    hosts = [
        (host.hostname or "localhost", host.port or (26379 if master_name else 6379))
        for host in (urlsplit(f"//{text.strip()}") for text in listed.split(","))
    ]
    options = dict(parse_url(f"{scheme}://{login}{at}host{path}?{parts.query}"))
    del options["host"]
    login_at_sentinel = {
        key: options.pop(f"sentinel_{key}", None) for key in ("username", "password")
    }
    return RedisUrl(hosts, master_name, options, options | login_at_sentinel | {"db": 0})
