"""The bans and mutes as this node knows them, so that a check waits for nothing."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from cardhall_protocol.errors import Code, Refused

Kind = Literal["ban", "mute"]

# The `until_ms` of one with no end.
FOR_EVER = 2**62
_REASONS = {"ban": "banned", "mute": "muted"}


class SanctionChange(NamedTuple):
    """A ban or a mute now lasts until then; 0 if it was lifted. A higher `number` is later."""

    number: int
    kind: Kind
    player: str
    until_ms: int


class SanctionCache:
    """The latest change of each. `moderation/` keeps them up to date."""

    def __init__(self) -> None:
        self._latest: dict[tuple[Kind, str], tuple[int, int]] = {}

    def apply(self, change: SanctionChange) -> None:
        key = change.kind, change.player
        self._latest[key] = max(self._latest.get(key, (0, 0)), (change.number, change.until_ms))

    def changes(self) -> list[SanctionChange]:
        return [SanctionChange(number, *key, ms) for key, (number, ms) in self._latest.items()]

    def holds(self, kind: Kind, player: str, now_ms: int) -> bool:
        return self._latest.get((kind, player), (0, 0))[1] > now_ms

    def check(self, kind: Kind, player: str, now_ms: int) -> None:
        """Raises `Refused` while one holds."""
        if self.holds(kind, player, now_ms):
            reason, end = _REASONS[kind], until_in_words(self._latest[kind, player][1])
            raise Refused(Code.FORBIDDEN, f"You are {reason} on this server{end}.", reason)


def until_in_words(until_ms: int) -> str:
    """With a space before it. It is empty if there is no end."""
    if until_ms == FOR_EVER:
        return ""
    return f" until {datetime.fromtimestamp(until_ms / 1000, UTC):%Y-%m-%d %H:%M} UTC"
