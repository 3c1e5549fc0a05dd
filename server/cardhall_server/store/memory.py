"""A store that lasts as long as its process."""

import asyncio
from collections import deque
from dataclasses import dataclass
from itertools import islice

from cardhall_server.store.base import Append, Claim, Outcome


@dataclass(slots=True)
class _Journal:
    founding: str
    checkpoint: bytes
    steps: deque[bytes]
    checkpoint_seq: int = 0
    seq: int = 0
    epoch: int = 0
    closed: bool = False

    def between(self, first_seq: int, last_seq: int) -> list[bytes]:
        oldest = self.seq - len(self.steps) + 1
        return list(islice(self.steps, max(first_seq - oldest, 0), max(last_seq - oldest + 1, 0)))


class MemoryStore:
    def __init__(self, history_steps: int, retention_seconds: float) -> None:
        self._history_steps = history_steps
        self._retention_seconds = retention_seconds
        self._journals: dict[str, _Journal] = {}
        self._signing_key = b""

    async def open(self, new_signing_key: bytes) -> bytes:
        self._signing_key = self._signing_key or new_signing_key
        return self._signing_key

    async def close(self) -> None:
        pass

    async def create(self, code: str, founding: str, checkpoint: bytes) -> bool:
        new = _Journal(founding, checkpoint, deque(maxlen=self._history_steps))
        return self._journals.setdefault(code, new).founding == founding

    async def live_rooms(self) -> list[str]:
        return [code for code, journal in self._journals.items() if not journal.closed]

    async def claim(self, code: str) -> Claim | None:
        journal = self._journals.get(code)
        if journal is None:
            return None
        journal.epoch += 1
        steps = journal.between(journal.checkpoint_seq + 1, journal.seq)
        return Claim(journal.epoch, journal.checkpoint, steps)

    async def append(self, appends: list[Append]) -> list[Outcome]:
        return [self._append(append) for append in appends]

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        journal = self._journals.get(code)
        return journal.between(first_seq, last_seq) if journal else []

    def _append(self, append: Append) -> Outcome:
        journal = self._journals.get(append.code)
        if journal is None or journal.epoch < append.epoch:
            return Outcome.DIVERGED
        if journal.epoch > append.epoch:
            return Outcome.FENCED
        if journal.seq != append.after_seq:
            return Outcome.WRITTEN if journal.seq == append.last_seq else Outcome.DIVERGED
        journal.steps += append.steps
        journal.seq = append.last_seq
        if append.checkpoint:
            journal.checkpoint, journal.checkpoint_seq = append.checkpoint, append.checkpoint_seq
        if append.closes:
            journal.closed = True
            loop = asyncio.get_running_loop()
            loop.call_later(self._retention_seconds, self._journals.pop, append.code)
        return Outcome.WRITTEN
