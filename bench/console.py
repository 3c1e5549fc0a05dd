"""The console's lists with few open rooms and with many: their time, and their cost to play."""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median
from urllib.parse import urlsplit

import httpx
import machine

from cardhall_client import connect

_TOKEN = "the-admin-token-of-the-benchmark"
_ROOMS_OF_A_PLAYER = 100
_SCREENFUL = 50
_LISTS = {
    "rooms": ("rooms", ""),
    "search_with_no_hit": ("rooms", "nobody"),
    "search_with_one_hit": ("rooms", "οδυσ"),
    "cluster": ("nodes", ""),
}

Figures = dict[str, dict[str, float]]


async def report(sizes: tuple[int, ...], samples: int) -> dict[str, Figures]:
    """By store and size. Each list is read as the console reads it, to a screenful or its end."""
    result = {}
    for size in sizes:
        result[f"memory_{size}"] = await _measure(size, samples)
        with machine.redis() as redis:
            result[f"redis_{size}"] = await _measure(size, samples, "--redis", redis.url)
    return result


async def _measure(rooms: int, samples: int, *flags: str) -> Figures:
    async with AsyncExitStack() as stack:
        server = stack.enter_context(machine.server("--dev", "--admin-token", _TOKEN, *flags))
        # Each room has one player, who stays.
        for first in [0, *range(1, rooms, _ROOMS_OF_A_PLAYER)]:
            name = f"Player {first}" if first else "Οδυσσέας"
            player = await stack.enter_async_context(connect(server.url, name=name))
            count = min(_ROOMS_OF_A_PLAYER, rooms - first) if first else 1
            codes = await asyncio.gather(*(player.create("bluff") for _ in range(count)))
            await asyncio.gather(*map(player.join, codes))
        url = f"http://{urlsplit(server.url).netloc}/api/admin/"
        headers = {"Authorization": f"Bearer {_TOKEN}"}
        admin = httpx.AsyncClient(base_url=url, headers=headers, trust_env=False)
        await stack.enter_async_context(admin)
        figures = {}
        for label, (name, q) in _LISTS.items():
            cpu_seconds = server.cpu_seconds()
            runs = [await _request_ms(admin, name, q) for _ in range(samples)]
            figures[label] = {
                "requests": len(runs[0]),
                "ms": round(median(map(sum, runs)), 1),
                # No table waits for longer than one request takes.
                "longest_request_ms": round(median(map(max, runs)), 1),
                "server_cpu_ms": round((server.cpu_seconds() - cpu_seconds) * 1000 / samples, 1),
            }
        return figures


async def _request_ms(admin: httpx.AsyncClient, name: str, q: str) -> list[float]:
    times, found, after = [], 0, ""
    while after is not None and found < _SCREENFUL:
        began = time.perf_counter()
        reply = await admin.get(name, params={"q": q, "after": after, "limit": _SCREENFUL})
        times.append((time.perf_counter() - began) * 1000)
        page = reply.raise_for_status().json()
        found, after = found + len(page[name]), page["next"]
    return times
