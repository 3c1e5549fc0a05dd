"""Runs the garbage collector at times that keep its pauses short, and its long ones rare.

Left to itself it counts new objects less freed ones. A move frees as many as it makes, so the young
pile up unnoticed until one pause takes 100 ms, and their ageing then sets off full collections
that find nothing.
"""

import asyncio
import gc
import sys
from itertools import count

_YOUNG_SECONDS = 0.25
# Measuring the heap walks its pools.
_YOUNG_PER_MEASUREMENT = 8
_GROWTH = 1.25


async def collect_garbage() -> None:
    # What start-up made lives for ever, so it need never be walked again.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1_000_000)
    blocks = sys.getallocatedblocks()
    for number in count(1):
        await asyncio.sleep(_YOUNG_SECONDS)
        gc.collect(1)
        if number % _YOUNG_PER_MEASUREMENT == 0 and sys.getallocatedblocks() > blocks * _GROWTH:
            gc.collect()
            blocks = sys.getallocatedblocks()
