"""The layout of keys in Redis. docs/architecture.md describes what each holds.

The keys that one script uses share a hash tag, so that they share a slot on Redis Cluster.
"""

from typing import NamedTuple

from cardhall_server.store.base import partition_of

FORMAT = 1

META = "cardhall:meta"
NODES = "cardhall:nodes"
DIRECTORY = ("cardhall:{lobby}:rooms", "cardhall:{lobby}:players", "cardhall:{lobby}:holds")


class RoomKeys(NamedTuple):
    head: str
    steps: str
    owners: str


def owners(partition: int) -> str:
    return f"cardhall:{{{partition}}}:owners"


def of_room(code: str) -> RoomKeys:
    partition = partition_of(code)
    head = f"cardhall:{{{partition}}}:room:{code}"
    return RoomKeys(head, f"{head}:steps", owners(partition))


def open_tables(game: str) -> str:
    return f"cardhall:{{lobby}}:open:{game}"


def channel(node: str) -> str:
    return f"cardhall:node:{node}"
