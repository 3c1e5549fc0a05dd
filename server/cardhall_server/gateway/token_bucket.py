"""Rate limits."""

from cardhall_protocol.errors import Code, Refused


class TokenBucket:
    """Lets something happen at a steady rate, or in a burst after a rest."""

    __slots__ = ("_at_ms", "_burst", "_left", "_per_ms")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_ms = per_second / 1000
        self._left = self._burst = float(burst)
        self._at_ms = 0

    def take(self, now_ms: int, tokens: float = 1.0) -> bool:
        """Whether there is a token. With `tokens` of 0 it only looks."""
        left = self._left
        if now_ms > self._at_ms:
            left += (now_ms - self._at_ms) * self._per_ms
            if left > self._burst:
                left = self._burst
        allowed = left >= 1.0
        self._left, self._at_ms = left - tokens if allowed else left, now_ms
        return allowed

    def charge(self, extra: int) -> None:
        """For something that was allowed, and costs more than most."""
        self._left -= extra


def too_many(what: str, message: str, retry_after_ms: int = 5000) -> Refused:
    return Refused(Code.RATE_LIMITED, message, f"too_many_{what}", retry_after_ms)
