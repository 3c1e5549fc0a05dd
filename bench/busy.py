"""The server's CPU per move while `cardhall load` keeps its tables busy."""

import time
from urllib.parse import urlsplit

import httpx
import machine
from prometheus_client.parser import text_string_to_metric_families

TABLES = 250
_SECONDS = 6


def cost_of(game: str, *flags: str, options: str = "") -> tuple[int, int]:
    """µs of CPU for each move made in a window inside the run, and the run's errors."""
    with machine.redis() as redis, machine.server("--dev", "--redis", redis.url, *flags) as server:
        more = {"options": options} if options else {}
        bots = machine.load(
            server, game=game, tables=TABLES, think_ms=0, seconds=_SECONDS + 3, **more
        )
        while metric(server, "rooms") < TABLES and bots.poll() is None:
            time.sleep(0.1)
        time.sleep(1.5)
        moves, cpu_seconds = metric(server, "moves"), server.cpu_seconds()
        time.sleep(_SECONDS)
        cost = (server.cpu_seconds() - cpu_seconds) / (metric(server, "moves") - moves)
        return round(cost * 1e6), machine.result_of(bots)["errors"]


def metric(server: machine.Service, name: str) -> float:
    return metrics(server)[name]


def metrics(server: machine.Service) -> dict[str, float]:
    """The first sample of each, all from one moment."""
    text = httpx.get(f"http://{urlsplit(server.url).netloc}/metrics", trust_env=False).text
    families = text_string_to_metric_families(text)
    return {f.name.removeprefix("cardhall_"): f.samples[0].value for f in families if f.samples}
