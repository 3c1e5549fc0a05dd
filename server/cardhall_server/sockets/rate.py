"""How fast one socket may send."""

import math


class Allowance:
    """A token bucket in which refused messages count too, so that a flood digs a visible hole."""

    __slots__ = ("_at_ms", "_burst", "_left", "_per_ms")

    def __init__(self, per_second: float, now_ms: int) -> None:
        self._per_ms = per_second / 1000
        self._left = self._burst = 2 * per_second
        self._at_ms = now_ms

    def spend(self, now_ms: int) -> int:
        """Count one message. If it is one too many, give the ms until the next is allowed."""
        earned = max(now_ms - self._at_ms, 0) * self._per_ms
        self._left, self._at_ms = min(self._left + earned, self._burst) - 1, now_ms
        return 0 if self._left >= 0 else math.ceil((1 - self._left) / self._per_ms)

    @property
    def flooded(self) -> bool:
        return self._left < -5 * self._burst
