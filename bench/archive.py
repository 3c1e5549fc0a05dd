"""What the archive costs in CPU and in bytes, and what it leaves in Redis."""

import os
import time
from contextlib import ExitStack
from typing import Any

import machine
from busy import metric
from redis import Redis

# Few enough that each plays many rounds, so that they are archived as fast as they are played.
_TABLES = 50
_WARM_UP_SECONDS, _TURN_SECONDS = 12, 3
_ARCHIVE_BYTES = " + ".join(
    f"pg_total_relation_size('{table}')" for table in ("rounds", "rooms", "room_players")
)


def report(game: str, turns: int, think_ms: int) -> dict[str, Any]:
    """Both servers play at once, on one core, so that the machine's drift is the same for both."""
    with ExitStack() as stack:
        postgres = stack.enter_context(machine.postgres())
        os.sched_setaffinity(postgres.process.pid, {machine.OTHER_CORE})
        stores = [stack.enter_context(machine.redis()) for _ in range(2)]
        on, off = servers = [
            stack.enter_context(machine.server("--dev", "--redis", store.url, "--database", url))
            for store, url in zip(stores, (postgres.url, "none"), strict=True)
        ]
        seconds = _WARM_UP_SECONDS + (turns + 1) * _TURN_SECONDS
        bots = [
            machine.load(server, game=game, tables=_TABLES, think_ms=think_ms, seconds=seconds)
            for server in servers
        ]
        time.sleep(_WARM_UP_SECONDS)
        readings = [[_reading(server) for server in servers]]
        for _ in range(turns):
            time.sleep(_TURN_SECONDS)
            readings.append([_reading(server) for server in servers])
        steps_in_redis = [_longest_journal(store) for store in stores]
        errors = sum(machine.result_of(each)["errors"] for each in bots)
        # The bots have left, which ends the rounds that were running.
        while metric(on, "rounds_archived") < metric(on, "rounds"):
            time.sleep(0.5)
        whole = _costs(readings[0], readings[-1])
        by_turn = map(_costs, readings, readings[1:])
        return {
            "cpu_us_per_move": {"on": round(whole[0]), "off": round(whole[1])},
            "on_to_off": round(whole[0] / whole[1], 3),
            "on_to_off_by_turn": [with_it / without for with_it, without in by_turn],
            "moves": {"on": metric(on, "moves"), "off": metric(off, "moves")},
            "rounds": {"ended": metric(on, "rounds"), "archived": metric(on, "rounds_archived")},
            "bytes_per_move": {
                name: round(int(postgres.sql(f"SELECT {size}")) / metric(on, "moves"), 1)
                for name, size in (
                    ("compressed", "sum(coalesce(length(entry), 0) + length(steps)) FROM rounds"),
                    ("tables_and_indexes", _ARCHIVE_BYTES),
                )
            },
            "most_steps_of_a_table_in_redis": dict(zip(("on", "off"), steps_in_redis, strict=True)),
            "errors": errors,
        }


def _reading(server: machine.Service) -> tuple[float, float]:
    return metric(server, "moves"), server.cpu_seconds()


def _costs(before: list[tuple[float, float]], after: list[tuple[float, float]]) -> list[float]:
    return [1e6 * (b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(before, after, strict=True)]


def _longest_journal(store: machine.Service) -> int:
    with Redis.from_url(store.url) as redis:
        return max(int(redis.xlen(key)) for key in redis.scan_iter("*:steps"))
