"""The meters, for Prometheus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from cardhall_server.meters import BOUNDS_MS, Figures, Times
from cardhall_server.node import Node

_NUMBERS: list[tuple[str, str, Callable[[Figures], float]]] = [
    ("sockets", "Open sockets", lambda f: f.sockets),
    ("rooms", "Rooms that the node owns", lambda f: f.rooms),
    ("ready", "1 while the node takes players", lambda f: f.status == "ok"),
    ("start_time_seconds", "When the node started", lambda f: f.started_ms / 1000),
    ("cpu_seconds_total", "CPU that the process has used", lambda f: f.cpu_seconds),
    ("moves_total", "Moves committed, bots' and clocks' too", lambda f: f.meters.moves),
    ("rounds_total", "Rounds finished", lambda f: f.meters.rounds),
    ("takeovers_total", "Rooms taken over from another process", lambda f: f.meters.takeovers),
    ("failed_commits_total", "Batches that the store failed", lambda f: f.meters.failed_commits),
]
_COUNTS: list[tuple[str, str, str, Callable[[Figures], dict[str, int]]]] = [
    ("refusals", "Commands and requests refused", "code", lambda f: f.meters.refusals),
    ("http_requests", "Requests answered", "status", lambda f: f.meters.http_requests),
    ("webhooks", "Attempts to post a result", "outcome", lambda f: f.meters.webhooks),
]
_TIMES: list[tuple[str, str, Callable[[Figures], Times]]] = [
    ("commit", "A batch's time in the store", lambda f: f.meters.commit),
    ("delivery", "From a room's step until it is sent to its members", lambda f: f.meters.delivery),
    ("loop_lag", "How late a timer fires", lambda f: f.meters.loop_lag),
]


async def exposition(node: Node) -> bytes:
    """A scrape reaches just one of the workers that share a port, so it speaks for them all."""
    lease, workers = node.hall.lease, [node.figures()]
    if node.world.settings.workers > 1:
        port = _worker_of(lease.node)[0]
        others = [
            name for name in lease.alive if _worker_of(name)[0] == port and name != lease.node
        ]
        workers += filter(None, await node.desk.relay.census.ask_all(others))
    return generate_latest(_Collector({_worker_of(f.node)[1]: f for f in workers}))


def _worker_of(node: str) -> tuple[str, str]:
    port, worker, _ = node.rsplit("/", 2)
    return port, worker


@dataclass
class _Collector:
    workers: dict[str, Figures]

    def collect(self) -> Iterator[Metric]:
        for name, help, number_of in _NUMBERS:
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            numbers = kind(f"cardhall_{name}", help, labels=["worker"])
            for worker, figures in self.workers.items():
                numbers.add_metric([worker], number_of(figures))
            yield numbers
        for name, help, label, counts_of in _COUNTS:
            counts = CounterMetricFamily(f"cardhall_{name}", help, labels=["worker", label])
            for worker, figures in self.workers.items():
                for value, count in counts_of(figures).items():
                    counts.add_metric([worker, value], count)
            yield counts
        bounds = [*(str(ms / 1000) for ms in BOUNDS_MS), "+Inf"]
        for name, help, times_of in _TIMES:
            histogram = HistogramMetricFamily(f"cardhall_{name}_seconds", help, labels=["worker"])
            for worker, figures in self.workers.items():
                times = times_of(figures)
                buckets = list(zip(bounds, accumulate(times.counts), strict=True))
                histogram.add_metric([worker], buckets, times.total_ms / 1000)
            yield histogram
