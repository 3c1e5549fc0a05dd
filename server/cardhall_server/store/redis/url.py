"""A Redis URL, read. It may list several hosts, and it may name a Sentinel's master."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from redis.asyncio.connection import Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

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
            "the URL is not like redis://USER:PASSWORD@HOST:PORT/0 or "
            "redis+sentinel://HOST:PORT/MASTER. "
            "Use rediss for TLS, and percent-encode a password."
        ) from None


def without_secrets(url: str) -> str:
    """A password may be before an @ or in the query, or anywhere in a malformed URL."""
    try:
        _read(url.strip())
    except ValueError:
        return "that address"
    scheme, _, rest = url.strip().partition("://")
    return f"{scheme}://{rest.partition('?')[0].rpartition('@')[2]}"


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
    except (TypeError, RedisError) as error:
        raise StoreError(f"the URL has a bad parameter: {error}") from None
    return connection


def _read(url: str) -> RedisUrl:
    parts = urlsplit(url.replace("#", "%23"))
    scheme, path, master_name = parts.scheme.replace("valkey", "redis"), parts.path, None
    if scheme.endswith(_SENTINEL):
        scheme = scheme.removesuffix(_SENTINEL)
        master_name, _, database = unquote(path).strip("/").partition("/")
        path = f"/{database}"
    if scheme not in ("redis", "rediss") or master_name == "" or "://" not in url:
        raise ValueError
    # The library would take any other path for database 0. An @ after the host means that a / or
    # a ? in the password has cut it in two.
    if not re.fullmatch(r"/?\d*/?", path) or re.search(r"(^|&)[^=&]*@", parts.query):
        raise ValueError
    login, at, listed = parts.netloc.rpartition("@")
    hosts = [
        (host.hostname or "localhost", host.port or (26379 if master_name else 6379))
        for host in (urlsplit(f"//{text.strip()}") for text in listed.split(","))
    ]
    options = dict(parse_url(f"{scheme}://{login}{at}host{path}?{parts.query}"))
    del options["host"]
    options.pop("family", None)  # hosts add it for a driver of Node's. Both families are tried.
    if checks := options.get("ssl_cert_reqs"):
        options["ssl_cert_reqs"] = str(checks).lower().removeprefix("cert_")
    login_at_sentinel = {
        key: options.pop(f"sentinel_{key}", None) for key in ("username", "password")
    }
    return RedisUrl(hosts, master_name, options, options | login_at_sentinel | {"db": 0})
