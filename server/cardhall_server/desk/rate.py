"""How often something may happen."""


class Allowance:
    """A token bucket."""

    __slots__ = ("_at_ms", "_burst", "_left", "_per_ms")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_ms = per_second / 1000
        self._left = self._burst = burst
        self._at_ms = 0

    def has_some(self, now_ms: int) -> bool:
        earned = max(now_ms - self._at_ms, 0) * self._per_ms
        self._left, self._at_ms = min(self._left + earned, self._burst), now_ms
        return self._left >= 1

    def charge(self, extra: int) -> None:
        """For something that was allowed, and costs more than most."""
        self._left -= extra

    def take(self, now_ms: int) -> bool:
        if not self.has_some(now_ms):
            return False
        self._left -= 1
        return True
