"""What a node counts. These are plain numbers, as most of them change with every move."""

from bisect import bisect_left

from msgspec import Struct, field

BOUNDS_MS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)


class Times(Struct):
    """How many were at most each of `BOUNDS_MS` and more than the one before; and the rest."""

    counts: list[int] = field(default_factory=lambda: [0] * (len(BOUNDS_MS) + 1))
    total_ms: int = 0

    def observe(self, ms: int) -> None:
        self.counts[bisect_left(BOUNDS_MS, ms)] += 1
        self.total_ms += ms if ms > 0 else 0


class Meters(Struct):
    moves: int = 0
    rounds: int = 0
    takeovers: int = 0
    failed_commits: int = 0
    refusals: dict[str, int] = {}
    webhooks: dict[str, int] = {}
    http_requests: dict[str, int] = {}
    commit: Times = field(default_factory=Times)
    delivery: Times = field(default_factory=Times)
    loop_lag: Times = field(default_factory=Times)


def count(counts: dict[str, int], kind: str) -> None:
    counts[kind] = counts.get(kind, 0) + 1


class Figures(Struct):
    """A node's account of itself."""

    node: str
    status: str
    sockets: int
    rooms: int
    started_ms: int
    cpu_seconds: float
    meters: Meters
