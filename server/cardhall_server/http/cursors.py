"""The `next` of a list whose position has several parts, as text that is safe in a URL."""

from base64 import b64decode, urlsafe_b64encode
from typing import Annotated, Any

from msgspec import Meta, MsgspecError, msgpack

from cardhall_server.http.fields import bad

# A part of a position that goes into a query. PostgreSQL's text can't hold NUL.
StoredText = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]


def cursor_of(position: object) -> str | None:
    if position is None:
        return None
    return urlsafe_b64encode(msgpack.encode(position)).decode().rstrip("=")


def read_cursor(after: str, kind: object) -> Any:
    """None for the first page. `kind` is the position's type, with the bounds of its values."""
    if not after:
        return None
    try:
        data = b64decode(after + "=" * (-len(after) % 4), "-_", validate=True)
        return msgpack.decode(data, type=kind)
    except (MsgspecError, ValueError):
        message = "`after` is not a cursor of this list. Give the `next` of the page before."
        raise bad(message, "bad_cursor") from None
