"""Journals in memory."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from itertools import islice

from cardhall_server.store.base import (
    MOST_WAITING_MATCHES,
    PARTITIONS,
    Append,
    Claim,
    Created,
    Result,
    partition_of,
)
from cardhall_server.store.memory.backlog import MemoryBacklog
from cardhall_server.store.memory.room import StoredRoom

_CODES_AT_ONCE = 200


class MemoryJournal:
    """A `Journal` for a server without Redis, and for the simulation."""

    def __init__(
        self, history_steps: int, retention_seconds: float, now_ms: Callable[[], int]
    ) -> None:
        self._history_steps = history_steps
        self._retention_seconds = retention_seconds
        self._rooms: dict[str, StoredRoom] = {}
        self.backlog = MemoryBacklog(self._rooms, now_ms)
        self._results: dict[Result, int] = {}  # and when each is due
        self._matches: dict[Result, int] = {}  # and when each ended, the oldest first
        self._signing_key = b""

    async def open(self, new_signing_key: bytes) -> bytes:
        self._signing_key = self._signing_key or new_signing_key
        return self._signing_key

    async def create(self, code: str, creation_key: str, checkpoint: bytes, node: str) -> Created:
        if room := self._rooms.get(code):
            return Created.BEFORE if room.creation_key == creation_key else Created.BY_ANOTHER
        kept = self._history_steps
        room = StoredRoom(
            creation_key, node, checkpoint, deque(maxlen=kept), deque(maxlen=kept // 10)
        )
        self._rooms[code] = room
        return Created.NOW

    async def claim(self, code: str, node: str, alive: Sequence[str]) -> Claim | str | None:
        room = self._rooms.get(code)
        if room is None:
            return None
        if room.owner != node and room.owner in alive:
            return room.owner
        steps = room.between(room.checkpoint_seq + 1, room.seq)
        if room.owner is None:
            return Claim(None, room.checkpoint, steps)
        room.owner, room.epoch = node, room.epoch + 1
        return Claim(room.epoch, room.checkpoint, steps)

    async def peek(self, code: str) -> tuple[bytes, list[bytes]] | None:
        room = self._rooms.get(code)
        return (room.checkpoint, room.between(room.checkpoint_seq + 1, room.seq)) if room else None

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        return [self._append(append) for append in appends]

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        room = self._rooms.get(code)
        return room.between(first_seq, last_seq) if room else []

    async def rounds(self, code: str, first: int, count: int) -> list[bytes]:
        endings = self._rooms[code].endings if code in self._rooms else ()
        return [ending.entry for ending in endings if ending.round >= first][:count]

    async def codes(self) -> AsyncIterator[list[str]]:
        codes = [*self._rooms]
        for at in range(0, len(codes), _CODES_AT_ONCE):
            yield codes[at : at + _CODES_AT_ONCE]

    async def rewrite(self, code: str, new: Mapping[bytes, bytes], drop_creation_key: bool) -> None:
        if room := self._rooms.get(code):
            room.rewrite(new, drop_creation_key)

    async def results_due(self, partitions: Sequence[int], now_ms: int, most: int) -> list[Result]:
        due: dict[int, list[Result]] = {partition: [] for partition in partitions}
        for result, due_ms in self._results.items():
            if due_ms <= now_ms and result.partition in due:
                due[result.partition].append(result)
        return [result for results in due.values() for result in results[:most]]

    async def postpone(self, result: Result, until_ms: int, if_due_ms: int | None = None) -> bool:
        due_ms = self._results.get(result)
        if due_ms is None or (if_due_ms is not None and due_ms > if_due_ms):
            return False
        self._results[result] = until_ms
        return True

    async def remove_result(self, result: Result) -> None:
        self._results.pop(result, None)

    async def waiting_matches(self, until_ms: int, most: int) -> tuple[list[Result], int]:
        oldest = islice(self._matches.items(), most)
        return [match for match, ended_ms in oldest if ended_ms <= until_ms], len(self._matches)

    async def remove_matches(self, matches: list[Result]) -> None:
        for match in matches:
            self._matches.pop(match, None)

    async def retire(self, codes: list[str]) -> None:
        for code in codes:
            if (room := self._rooms.get(code)) and room.owner:
                self.backlog.retire(code, self._retention_seconds)

    async def owner(self, code: str) -> str | None:
        return self._rooms[code].owner if code in self._rooms else None

    async def owners(self, partitions: Sequence[int]) -> dict[str, str]:
        rooms, wanted = self._rooms.items(), set(partitions)
        return {code: r.owner for code, r in rooms if r.owner and partition_of(code) in wanted}

    def _append(self, append: Append) -> bool:
        room = self._rooms.get(append.code)
        if room is None or room.epoch != append.epoch:
            return False
        if room.seq != append.after_seq:
            return room.seq == append.after_seq + len(append.steps)
        room.steps += append.steps
        room.seq += len(append.steps)
        if append.checkpoint:
            room.checkpoint, room.checkpoint_seq = append.checkpoint, append.checkpoint_seq
        for ending in append.endings:
            if ending.entry:
                room.endings.append(ending)
            if ending.archive_ms:
                self.backlog.add(append.code, ending.archive_ms)
            if ending.result:
                self._results[Result(partition_of(append.code), ending.result)] = 0
            if ending.finished:
                self._matches[Result(partition_of(append.code), ending.finished)] = (
                    ending.archive_ms
                )
                if len(self._matches) > PARTITIONS * MOST_WAITING_MATCHES:
                    del self._matches[next(iter(self._matches))]
        return True
