"""The archive's backlog in memory."""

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
from cardhall_server.store.memory.rooms import StoredRooms


class MemoryBacklog:
    """A `Backlog` of a `MemoryJournal`'s rooms."""

    def __init__(self, rooms: StoredRooms, now_ms: Callable[[], int]) -> None:
        self._rooms = rooms
        self._now_ms = now_ms
        self._since_ms = rooms.unarchived
        self._is_open = False

    async def open(self) -> None:
        self.await_archive(True)

    def await_archive(self, awaits: bool) -> None:
        self._is_open = awaits

    def add(self, code: str, since_ms: int) -> None:
        if code not in self._since_ms:
            self._rooms.wait_for_archive(code, since_ms)

    def retire(self, code: str, retention_seconds: float) -> None:
        room = self._rooms[code]
        room.owner = None
        room.expires_ms = room.retained_until_ms = self._now_ms() + round(retention_seconds * 1000)
        if self._is_open:
            self._keep_for_archive(code)
        self._rooms.save(code)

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
        return found

    async def steps(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[bytes]]:
        rooms = self._rooms
        return [rooms[code].between(*seqs) if code in rooms else [] for code, *seqs in ranges]

    async def drop(self, rooms: Sequence[Archived], steps_kept: int) -> None:
        for archived in rooms:
            room = self._rooms.get(archived.room.code)
            if room and room.epoch == archived.room.epoch:
                self._drop(room, archived, steps_kept)
                self._rooms.save(archived.room.code)

    async def postpone(self, code: str, until_ms: int) -> None:
        if code in self._since_ms:
            self._rooms.wait_for_archive(code, until_ms)
            if (room := self._rooms.get(code)) and not room.owner:
                self._keep_for_archive(code)
                self._rooms.save(code)

    async def sweep(self) -> AsyncIterator[int]:
        waiting = len(self._since_ms)
        for code, room in self._rooms.items():
            if room.owner and room.endings:
                self.add(code, self._now_ms())
            elif not (room.owner or room.steps_expire_ms or code in self._since_ms):
                self._keep_for_archive(code)
                self._rooms.save(code)
        yield len(self._since_ms) - waiting

    def _keep_for_archive(self, code: str) -> None:
        room, now_ms = self._rooms[code], self._now_ms()
        room.expires_ms = max(room.expires_ms, now_ms + UNARCHIVED_SECONDS * 1000)
        self.add(code, now_ms)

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
            self._rooms.wait_for_archive(code, archived.since_ms)
            return
        self._rooms.stop_waiting(code)
        if not room.owner:
            room.steps_expire_ms = self._now_ms() + round(ARCHIVED_STEPS_SECONDS * 1000)
            room.expires_ms = room.retained_until_ms
