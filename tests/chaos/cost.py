"""What an abusive client costs the honest tables."""

import asyncio
import json
import math
import sys
from collections import Counter

from support.waiting import PATIENCE_SECONDS

# For the nodes to see the abuser's sockets close.
_SETTLING_SECONDS = 1


async def measure_abuse(nodes, tables, turns, seconds, only):
    """Calm and abused phases take turns, so that a change in the machine's load weighs on both."""
    calm, abused, tried, told = [], [], Counter(), Counter()
    for turn in range(turns):
        calm += (await replies_during(tables, asyncio.sleep(seconds)))[0]
        # Each turn has a new address, with all its allowances, and other nodes for each abuse.
        ports = [nodes[(turn + number) % len(nodes)].port for number in range(len(nodes))]
        words = map(str, [f"127.0.0.{2 + turn}", seconds, only, *ports])
        abuser = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "chaos.abuser", *words, stdout=asyncio.subprocess.PIPE
        )
        assert await abuser.stdout.readline() == b"begun\n", "the abusive client could not begin"
        times, line = await replies_during(tables, abuser.stdout.readline())
        assert await abuser.wait() == 0, "the abusive client failed"
        abused += times
        tried.update(json.loads(line)["tried"])
        told.update(json.loads(line)["told"])
        await asyncio.sleep(_SETTLING_SECONDS)
    return {
        "abuser_tried": dict(tried),
        "abuser_told": dict(told),
        "replies_timed": {"calm": len(calm), "abused": len(abused)},
        "p99_ms": {"calm": round(p99(calm) * 1000, 1), "abused": round(p99(abused) * 1000, 1)},
        "p99_ratio": round(p99(abused) / p99(calm), 2),
    }


async def replies_during(tables, work):
    """The reply times of the moves that were sent during `work`, however late, and its result."""
    times = []
    for table in tables:
        table.timed = times
    result = await work
    for table in tables:
        table.timed = None
    async with asyncio.timeout(PATIENCE_SECONDS):
        return await asyncio.gather(*times), result


def p99(times):
    return sorted(times)[math.ceil(0.99 * len(times)) - 1]
