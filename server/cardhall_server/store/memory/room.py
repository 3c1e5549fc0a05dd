"""One room's journal in memory."""

import asyncio
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from cardhall_server.store.base import Ending


@dataclass(slots=True)
class StoredRoom:
    """What `MemoryJournal` and `MemoryBacklog` keep of a room."""

    creation_key: str
    owner: str | None
    checkpoint: bytes
    steps: deque[bytes]
    endings: deque[Ending]
    checkpoint_seq: int = 0
    seq: int = 0
    epoch: int = 1
    archived_round: int = 0
    archived_seq: int = 0
    # Of a retired room: when its retention ends, by the event loop's clock, and what removes it.
    expires_at: float = 0
    expiry: asyncio.TimerHandle | None = None

    def between(self, first_seq: int, last_seq: int) -> list[bytes]:
        oldest = self.seq - len(self.steps) + 1
        return list(islice(self.steps, max(first_seq - oldest, 0), max(last_seq - oldest + 1, 0)))

    def rewrite(self, new: Mapping[bytes, bytes], drop_creation_key: bool) -> None:
        endings = (each._replace(entry=new.get(each.entry, each.entry)) for each in self.endings)
        self.endings = deque(endings, self.endings.maxlen)
        self.steps = deque((new.get(step, step) for step in self.steps), self.steps.maxlen)
        self.checkpoint = new.get(self.checkpoint, self.checkpoint)
        if drop_creation_key:
            self.creation_key = ""

    def trim(self, first_kept: int) -> None:
        """The steps after the checkpoint stay."""
        while len(self.steps) > self.seq - min(first_kept - 1, self.checkpoint_seq):
            self.steps.popleft()
