"""Runs the garbage collector at times that keep its pauses short, and its long ones rare.

Left to itself it counts new objects less freed ones. A move frees as many as it makes, so the young
pile up unnoticed until one pause takes 100 ms, and their ageing then sets off full collections
that find nothing.

A full collection walks every socket and room, and can't be done in parts. So what lives long must
be freed by its reference count when it ends, and a full collection is for what slips through.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from itertools import count

_YOUNG_SECONDS = 0.25
# Measuring the heap walks its pools.
_YOUNG_PER_MEASUREMENT = 8
_GROWTH = 1.25
# Somewhat more than a socket or a room takes, at tables of four.
_BLOCKS_EACH = 150


async def collect_garbage(sockets_and_rooms: Callable[[], int]) -> None:
    # What start-up made lives for ever, so it need never be walked again.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1_000_000)
    blocks, population = sys.getallocatedblocks(), sockets_and_rooms()
    for number in count(1):
        await asyncio.sleep(_YOUNG_SECONDS)
        gc.collect(1)
        if number % _YOUNG_PER_MEASUREMENT == 0:
            # What newcomers have added to the heap is no garbage.
            expected = blocks + max(sockets_and_rooms() - population, 0) * _BLOCKS_EACH
            if sys.getallocatedblocks() > expected * _GROWTH:
                gc.collect()
                blocks, population = sys.getallocatedblocks(), sockets_and_rooms()
