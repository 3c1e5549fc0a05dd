"""Room codes: short, and safe to read aloud."""

import hmac
from collections.abc import Iterable
from itertools import product

import regex

from cardhall_protocol.errors import Code, Refused
from cardhall_server.room.text import ascii_twin

# No vowels, so no words; and none of 0, O, 1, I and L, which are mistaken for each other.
_ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
# These may be mistaken too, but the alphabet can't change: a key must lead to the same code.
_ALIKE = dict(zip("BGSZ8652", "8652BGSZ", strict=True))
_LENGTH = 6
_LONGEST_TYPED = 100
# Spaces, dashes, quotes and what can't be seen. A Japanese keyboard's hyphen is a modifier letter.
_AROUND = regex.compile(r"[\s\p{P}\p{Dash}\p{Lm}\p{Cc}\p{DI}]+")


def code_for(signing_key: bytes, creation_key: str, attempt: int) -> str:
    """The same key always leads to the same codes, which makes `create` safe to repeat."""
    digest = hmac.digest(signing_key, f"room|{attempt}|{creation_key}".encode(), "sha256")
    number, base = int.from_bytes(digest), len(_ALPHABET)
    return "".join(_ALPHABET[number // base**place % base] for place in range(_LENGTH))


def read_code(text: str) -> str:
    """The code that a person means by `text`. Only what this returns goes into a key or a log."""
    typed = _AROUND.sub("", text) if len(text) <= _LONGEST_TYPED else ""
    if len(typed) != _LENGTH:
        raise no_such_room(text)
    return "".join(map(_meant_by, typed))


def _meant_by(character: str) -> str:
    if character.isdecimal():
        readings: Iterable[str] = [str(int(character))]
    else:
        readings = map(ascii_twin, (character, character.upper()))
    for reading in readings:
        if reading and reading.upper() in _ALPHABET:
            return reading.upper()
    message = f"No code has {character!r} in it. Codes are made of {_ALPHABET}."
    raise Refused(Code.NO_SUCH_ROOM, message)


def look_alikes(code: str) -> list[str]:
    """The other codes that may have been misread as this one, such as with a 5 for an S."""
    readings = product(*(character + _ALIKE.get(character, "") for character in code))
    return [*map("".join, readings)][1:]


def no_such_room(text: str) -> Refused:
    message = f"No room {text[:20]!r} is open. Check the code, which has {_LENGTH} characters."
    return Refused(Code.NO_SUCH_ROOM, message)
