"""The exception that `check` raises when it finds a bug in a game."""

from typing import Any

from msgspec import json

_LINES_AT_EACH_END = 15


class Fault(AssertionError):
    """A bug that `check` found in a game, with the moves that reproduce it.

    `kind` is `leak`, `lost_card`, `illegal_default`, `endless`, `journal`, `unrepeatable`,
    `too_large` or `crash`. `story` has the round's deal and then each move, up to the one after
    which the bug showed. `moves` counts from the start of the match.
    """

    def __init__(self, kind: str, finding: str) -> None:
        self.kind, self.finding = kind, finding
        self.seed = self.moves = 0
        self.story: list[str] = []

    def __str__(self) -> str:
        lines, ends = self.story, _LINES_AT_EACH_END
        if len(lines) > 3 * ends:
            lines = [*lines[:ends], f"({len(lines) - 2 * ends:,} more)", *lines[-ends:]]
        story = "".join(f"\n  {line}" for line in lines)
        return f"{self.kind}: {self.finding}" + (story and f"\nWith seed {self.seed}:{story}")


def as_text(message: Any) -> str:
    return json.format(json.encode(message, enc_hook=repr), indent=0).decode().replace('"', "")
