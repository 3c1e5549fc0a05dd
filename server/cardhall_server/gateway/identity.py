"""Players' ids and names."""

import re
import unicodedata
from typing import NamedTuple

_LONGEST_ID = 128
AN_ID = f"a number, or text of 1 to {_LONGEST_ID} characters that is not a bot's id, like bot-0"


class Identity(NamedTuple):
    """Who a token says that its bearer is."""

    player: str
    name: str
    token: str


def player_id(given: object) -> str | None:
    text = str(given).strip() if type(given) in (str, int) else ""
    fit = 1 <= len(text) <= _LONGEST_ID and is_plain(text) and not re.fullmatch(r"bot-\d+", text)
    return text if fit else None


def is_plain(text: str) -> bool:
    """Whether it is free of control characters, and of halves of characters."""
    return not any(unicodedata.category(character) in ("Cc", "Cs") for character in text)
