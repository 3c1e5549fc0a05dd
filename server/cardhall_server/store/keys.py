"""The layout of keys in Redis. docs/architecture.md describes what each holds.

All of a room's keys share its partition's hash tag, so that one script may write them on Redis
Cluster too. The number of partitions is part of the stored format.
"""

from typing import NamedTuple
from zlib import crc32

FORMAT = 1
PARTITIONS = 64

META = "cardhall:meta"


class RoomKeys(NamedTuple):
    head: str
    steps: str
    live: str


def live(partition: int) -> str:
    return f"cardhall:{{{partition}}}:live"


def of_room(code: str) -> RoomKeys:
    partition = crc32(code.encode()) % PARTITIONS
    head = f"cardhall:{{{partition}}}:room:{code}"
    return RoomKeys(head, f"{head}:steps", live(partition))
