"""Reads planned parts from the store and packs them, with a bound on their size and on memory."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace
from zstandard import ZstdCompressor

from cardhall_server.database.round_parts import PART_BYTES, Part
from cardhall_server.store.base import Journal

# So many of the largest steps are 8 MiB.
_STEPS_AT_ONCE = 128

T = TypeVar("T")


async def packed(
    journal: Journal, planned: Iterable[tuple[Part, bytes]], compressor: ZstdCompressor
) -> AsyncIterator[Part]:
    """Each is planned with its entry. One whose steps are over `PART_BYTES` comes as several.

    It is split from its end. Another node may archive the room and trim its first steps meanwhile,
    and both must still split it at the same places.
    """
    reads = [
        (part, entry, (part.room, max(last - _STEPS_AT_ONCE + 1, part.first_seq), last))
        for part, entry in planned
        for last in range(part.last_seq, part.first_seq - 1, -_STEPS_AT_ONCE)
    ]
    held: list[bytes] = []  # the last first
    size = last_seq = 0
    counts = [last - first + 1 for *_, (_, first, last) in reads]
    for batch in batches(reads, counts, _STEPS_AT_ONCE):
        found = await asyncio.gather(*(journal.read(*steps) for *_, steps in batch))
        for (part, entry, (_, first, last)), steps in zip(batch, found, strict=True):
            if last == part.last_seq:
                last_seq, held, size = last, [], 0
            for step in reversed(steps):
                if held and size + len(step) > PART_BYTES:
                    end = replace(part, first_seq=last_seq - len(held) + 1, last_seq=last_seq)
                    end.pack(b"", held[::-1], compressor)
                    yield end
                    last_seq, held, size = end.first_seq - 1, [], 0
                held.append(step)
                size += len(step)
            if first == part.first_seq:
                start = replace(part, last_seq=last_seq)
                start.pack(entry, held[::-1], compressor)
                yield start


def batches(items: Iterable[T], sizes: Iterable[int], most: int) -> Iterator[list[T]]:
    """An item that is larger than `most` goes alone."""
    batch: list[T] = []
    total = 0
    for item, size in zip(items, sizes, strict=True):
        if batch and total + size > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
