"""A database's URL, read as people give it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from cardhall_server.settings import BadSetting

# What hosts add to their URLs for the drivers of other languages.
_FOR_OTHER_DRIVERS = ("pgbouncer", "supa")
_PLACE = ("host", "port", "dbname", "service")
_NOT_POSTGRES = (
    "--database is not like postgresql://USER:PASSWORD@HOST:PORT/NAME. Percent-encode a password."
)


@dataclass(frozen=True)
class DatabaseUrl:
    """Where the database is. With neither a `file` nor a `dsn`, it is in memory."""

    shown: str  # holds no password
    file: Path | None = None
    dsn: str = ""  # for libpq


def read_url(url: str) -> DatabaseUrl:
    """Raises `BadSetting`, which never quotes what may be a password."""
    scheme, separator, rest = (url.strip() or "sqlite://").partition("://")
    kind = separator and scheme.lower().partition("+")[0]
    if kind == "sqlite":
        return _sqlite(rest)
    if kind in ("postgres", "postgresql"):
        try:
            return _postgres(rest)
        except ValueError:
            raise BadSetting(_NOT_POSTGRES) from None
    raise BadSetting("--database is not sqlite:///FILE, postgresql://USER@HOST/NAME or none.")


def _sqlite(rest: str) -> DatabaseUrl:
    if rest.lower() in ("", "/", ":memory:", "/:memory:"):
        return DatabaseUrl("SQLite in memory")
    if not rest.startswith("/") or re.search(r"\?\w+=|\0", rest):
        raise BadSetting(
            "--database is not like sqlite:///relative/file.db or sqlite:////absolute/file.db, "
            "with no host and no parameters."
        )
    file = Path(os.path.abspath(os.path.expanduser(rest[1:])))
    return DatabaseUrl(f"sqlite:///{file}", file=file)


def _postgres(rest: str) -> DatabaseUrl:
    parts = urlsplit("//" + rest.replace("#", "%23"))
    login, at, hosts = parts.netloc.rpartition("@")
    # An @ further on means that a / or a ? in the password has cut it in two.
    if "@" in parts.path or ("@" in parts.query and not parts.path):
        raise ValueError
    if any(urlsplit(f"//{host}").port == 0 for host in hosts.split(",")):
        raise ValueError
    given = {name.lower(): value for name, value in parse_qsl(parts.query, strict_parsing=True)}
    if any("@" in name for name in given):
        raise ValueError
    if ssl := given.pop("ssl", "").lower():
        given.setdefault("sslmode", {"true": "require", "false": "disable"}.get(ssl, ssl))
    if "sslmode" in given:
        given["sslmode"] = given["sslmode"].lower()
    # libpq quotes what it can't decode, so it is given nothing of the kind.
    if "\0" in unquote(rest):
        raise ValueError
    login = ":".join(quote(unquote(part), safe="") for part in login.split(":", 1))
    kept = {name: given[name] for name in given if name not in _FOR_OTHER_DRIVERS}
    place = urlencode({name: given[name] for name in given if name in _PLACE})
    return DatabaseUrl(
        f"postgresql://{hosts}{parts.path}{place and '?'}{place}",
        dsn=f"postgresql://{login}{at}{hosts}{quote(unquote(parts.path))}?"
        + urlencode(kept, quote_via=quote),
    )
