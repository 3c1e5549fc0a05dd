"""The counters and latency histograms of a load test."""

import math
from collections import Counter
from dataclasses import dataclass, field, fields

_BUCKET_GROWTH = math.log(1.02)


class Latencies(Counter[int]):
    """A histogram of times, in buckets that are 2% wide."""

    def record(self, seconds: float) -> None:
        self[round(math.log(max(seconds * 1000, 0.001)) / _BUCKET_GROWTH)] += 1

    def percentiles_ms(self) -> dict[str, float | None]:
        shares = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}
        return {name: self._percentile_ms(share) for name, share in shares.items()}

    def _percentile_ms(self, share: float) -> float | None:
        wanted = share * self.total()
        for bucket in sorted(self):
            wanted -= self[bucket]
            if wanted <= 0:
                return round(math.exp(bucket * _BUCKET_GROWTH), 2)
        return None


@dataclass
class Tally:
    """The counts, errors and latencies that a load test has measured.

    Tallies add up, so each worker process sends its own as it goes.
    """

    counts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    reply: Latencies = field(default_factory=Latencies)
    prompt: Latencies = field(default_factory=Latencies)
    lag: Latencies = field(default_factory=Latencies)

    def add(self, other: "Tally") -> None:
        for part in fields(self):
            getattr(self, part.name).update(getattr(other, part.name))

    def clear(self) -> None:
        for part in fields(self):
            getattr(self, part.name).clear()
