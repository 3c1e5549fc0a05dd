"""Waiting for the cluster to get over a fault. What takes too long is counted, not raised."""

import asyncio
from time import monotonic

STUCK_SECONDS = 45


async def in_time(condition):
    """Whether the coroutine function gave something true before `STUCK_SECONDS` were up."""
    began = monotonic()
    while not await condition():
        if monotonic() - began > STUCK_SECONDS:
            return False
        await asyncio.sleep(0.1)
    return True


async def left_behind(players):
    """Those of the tables and seekers that don't play on from now."""
    began, waiting = monotonic(), set(players)

    async def all_have():
        waiting.difference_update([each for each in waiting if each.has_recovered(since=began)])
        return not waiting

    await in_time(all_have)
    return waiting
