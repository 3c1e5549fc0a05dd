"""The archive's backlog in memory."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import islice

from cardhall_server.store.backlog import (
    ARCHIVED_STEPS_SECONDS,
    UNARCHIVED_SECONDS,
    Archived,
    Entry,
    Unarchived,
    Waiting,
)
from cardhall_server.store.base import partition_of
from cardhall_server.store.memory.room import StoredRoom


class MemoryBacklog:
    """A `Backlog` of a `MemoryJournal`'s rooms."""

    def __init__(self, rooms: dict[str, StoredRoom], now_ms: Callable[[], int]) -> None:
        self._rooms = rooms
        self._now_ms = now_ms
        self._since_ms: dict[str, int] = {}
        self._is_open = False

    async def open(self) -> None:
        self._is_open = True

    def add(self, code: str, since_ms: int) -> None:
        self._since_ms.setdefault(code, since_ms)

    def retire(self, code: str, retention_seconds: float) -> None:
        now = asyncio.get_running_loop().time()
        room = self._rooms[code]
        room.owner, room.expires_at = None, now + retention_seconds
        if self._is_open:
            self.add(code, self._now_ms())
        self._expire(code, max(room.expires_at, now + self._is_open * UNARCHIVED_SECONDS))

    async def waiting(self, partitions: Sequence[int], now_ms: int, most: int) -> Waiting:
        left = dict.fromkeys(partitions, most)
        rooms = sorted((ms, c) for c, ms in self._since_ms.items() if partition_of(c) in left)
        codes = []
        for since_ms, code in rooms:
            if since_ms <= now_ms and left[partition := partition_of(code)]:
                left[partition] -= 1
                codes.append(code)
        return Waiting(codes, len(rooms), rooms[0][0] if codes else None)

    async def read(self, codes: Sequence[str], most_entries: int) -> list[Unarchived]:
        found = []
        for code in codes:
            if room := self._rooms.get(code):
                head = room.epoch, room.seq, room.checkpoint, room.checkpoint_seq
                archived = room.archived_round, room.archived_seq
                entries = [Entry(b"", each.entry) for each in islice(room.endings, most_entries)]
                found.append(Unarchived(code, *head, *archived, room.owner is None, entries))
            else:
                self._since_ms.pop(code, None)
        return found

    async def steps(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[bytes]]:
        rooms = self._rooms
        return [rooms[code].between(*seqs) if code in rooms else [] for code, *seqs in ranges]

    async def drop(self, rooms: Sequence[Archived], steps_kept: int) -> None:
        for archived in rooms:
            room = self._rooms.get(archived.room.code)
            if room and room.epoch == archived.room.epoch:
                self._drop(room, archived, steps_kept)

    async def postpone(self, code: str, until_ms: int) -> None:
        if code in self._since_ms:
            self._since_ms[code] = until_ms

    async def sweep(self) -> AsyncIterator[int]:
        yield 0  # no other process has stored anything here

    def _drop(self, room: StoredRoom, archived: Archived, steps_kept: int) -> None:
        code, entries = archived.room.code, archived.room.entries
        if entries:
            if not any(ending.entry == entries[-1].data for ending in room.endings):
                return
            while room.endings.popleft().entry != entries[-1].data:
                pass
            room.archived_round, room.archived_seq = archived.round, archived.seq
            room.trim(min(archived.seq + 1, room.seq - steps_kept))
        is_whole = archived.whole and room.seq == archived.room.seq
        if room.endings or not (room.owner or is_whole):
            self._since_ms[code] = archived.since_ms
            return
        self._since_ms.pop(code, None)
        if not room.owner:
            asyncio.get_running_loop().call_later(ARCHIVED_STEPS_SECONDS, room.trim, room.seq + 1)
            self._expire(code, room.expires_at)

    def _expire(self, code: str, at: float) -> None:
        room = self._rooms[code]
        if room.expiry:
            room.expiry.cancel()
        room.expiry = asyncio.get_running_loop().call_at(at, self._rooms.pop, code)
