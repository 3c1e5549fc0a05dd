"""Text that the database looks rows up by: ids, and names for a search."""

from unicodedata import normalize

# An entry of a PostgreSQL index has room for about 2,700 bytes.
_LONGEST_KEY = 200


def is_key(text: str) -> bool:
    """Whether both databases can store it as an id. PostgreSQL's text can't hold NUL."""
    return 0 < len(text) <= _LONGEST_KEY and "\0" not in text


def name_key(name: str) -> str:
    """The same for a name in any letter case. Python folds it, as the two databases differ."""
    return " ".join(normalize("NFKC", name.replace("\0", "")).casefold().split())[:_LONGEST_KEY]
