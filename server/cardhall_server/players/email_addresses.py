"""Email addresses in a sign-in's claims. Names and ids are public, so neither may hold one."""

import re
from hashlib import sha256
from unicodedata import normalize

_ADDRESS = re.compile(r"[^\s@]@[^\s@]+\.[^\W\d_]{2}")


def has_address(text: str) -> bool:
    return bool(_ADDRESS.search(normalize("NFKC", text)))


def public_id(id: str) -> str:
    """The id itself, unless it holds an address. docs/studio.md tells backends how to get it."""
    return f"player-{sha256(id.encode()).hexdigest()[:24]}" if has_address(id) else id
