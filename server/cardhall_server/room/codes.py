"""Room codes: short, and safe to read aloud."""

import hmac

from cardhall_protocol.errors import Code, Refused

# No vowels, so no words; and nothing that looks like another character.
_ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
_LENGTH = 6


def code_for(signing_key: bytes, creation_key: str, attempt: int) -> str:
    """The same key always leads to the same codes, which makes `create` safe to repeat."""
    digest = hmac.digest(signing_key, f"room|{attempt}|{creation_key}".encode(), "sha256")
    number, base = int.from_bytes(digest), len(_ALPHABET)
    return "".join(_ALPHABET[number // base**place % base] for place in range(_LENGTH))


def read_code(text: str) -> str:
    """The code that a person means by `text`. Only what this returns goes into a key or a log."""
    code = "".join(text.upper().replace("-", " ").split())
    if len(code) != _LENGTH or not set(code) <= set(_ALPHABET):
        raise no_such_room(text)
    return code


def no_such_room(text: str) -> Refused:
    message = f"No room {text[:20]!r} is open. Check the code, which has {_LENGTH} characters."
    return Refused(Code.NO_SUCH_ROOM, message)
