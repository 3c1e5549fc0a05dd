"""GuestTokens and their tokens.

A token is the guest's id and name, signed with a key that the store keeps. So nothing is stored for
a guest, and a token holds after a restart.
"""

import hmac
import unicodedata
from base64 import urlsafe_b64decode, urlsafe_b64encode
from random import Random
from typing import NamedTuple

from cardhall_protocol.errors import Code, Refused


class Identity(NamedTuple):
    """Who a token says that its bearer is."""

    player: str
    name: str
    token: str


class GuestTokens:
    """Makes and checks guests' tokens."""

    def __init__(self, signing_key: bytes, random: Random, name_length: int) -> None:
        self._signing_key = signing_key
        self._random = random
        self._name_length = name_length

    def issue(self, name: str) -> Identity:
        name = " ".join(name.split())
        if not 1 <= len(name) <= self._name_length:
            message = f"Give a `name` of 1 to {self._name_length} characters, or a `token`."
            raise Refused(Code.BAD_MESSAGE, message)
        if not is_plain(name):
            raise Refused(Code.BAD_MESSAGE, "A `name` can't hold control characters.")
        player = _text(self._random.randbytes(9))
        claims = f"{player}.{_text(name.encode())}"
        return Identity(player, name, f"{claims}.{self._signature(claims)}")

    def verify(self, token: str) -> Identity | None:
        claims, _, signature = token.rpartition(".")
        if not hmac.compare_digest(signature.encode(), self._signature(claims).encode()):
            return None
        player, name = claims.split(".")
        return Identity(player, urlsafe_b64decode(f"{name}==").decode(), token)

    def _signature(self, claims: str) -> str:
        return _text(hmac.digest(self._signing_key, f"guest|{claims}".encode(), "sha256"))


def is_plain(text: str) -> bool:
    """Whether it is free of control characters, and of halves of characters."""
    return not any(unicodedata.category(character) in ("Cc", "Cs") for character in text)


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
