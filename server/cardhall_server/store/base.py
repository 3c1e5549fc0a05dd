"""The interface of a store."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """The store did not answer, or refused. What was asked of it may or may not have been done."""


@dataclass(slots=True)
class Append:
    """Steps for one room, to be written only if it is still at `epoch` and `after_seq`."""

    code: str
    epoch: int
    after_seq: int
    steps: list[bytes] = field(default_factory=list)
    checkpoint: bytes = b""
    checkpoint_seq: int = 0
    closes: bool = False

    @property
    def last_seq(self) -> int:
        return self.after_seq + len(self.steps)


class Outcome(IntEnum):
    WRITTEN = 0  # now, or by an earlier try
    FENCED = 1  # another owner has claimed the room
    DIVERGED = 2  # the store's journal is not the one that the steps follow


class Claim(NamedTuple):
    epoch: int
    checkpoint: bytes
    steps: list[bytes]  # those after the checkpoint


class Store(Protocol):
    """Every method is safe to repeat, and raises only `StoreError`."""

    async def open(self, new_signing_key: bytes) -> bytes:
        """Check the store's format, and give its signing key: the one offered, if it had none."""

    async def close(self) -> None: ...

    async def create(self, code: str, founding: str, checkpoint: bytes) -> bool:
        """Begin a journal. False if the code is taken by a room of another `founding`."""

    async def live_rooms(self) -> list[str]:
        """The codes of all rooms that have not closed."""

    async def claim(self, code: str) -> Claim | None:
        """Become the room's only writer, under a new epoch."""

    async def append(self, appends: list[Append]) -> list[Outcome]:
        """Write each room's steps, all or none."""

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        """Those of these steps that are still kept."""
