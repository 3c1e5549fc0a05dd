"""Journals in memory."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from itertools import islice

from cardhall_server.store.base import (
    Append,
    Claim,
    Created,
    Result,
    partition_of,
)
from cardhall_server.store.memory.backlog import MemoryBacklog
from cardhall_server.store.memory.file import File, StoreFile
from cardhall_server.store.memory.room import Head
from cardhall_server.store.memory.rooms import StoredRooms

_CODES_AT_ONCE = 200
# The kinds of entry in the file. A result or a match is its own name, and its partition the number.
_RESULT, _MATCH = "result", "match"


class MemoryJournal:
    """A `Journal` for a server without Redis, and for the simulation."""

    def __init__(
        self, history_steps: int, retention_seconds: float, now_ms: Callable[[], int], file: File
    ) -> None:
        self._file = file
        self._retention_seconds = retention_seconds
        self.rooms = StoredRooms(history_steps, now_ms, file)
        self.backlog = MemoryBacklog(self.rooms, now_ms)
        self._results: dict[Result, int] = {}  # and when each is due
        self._matches: dict[Result, int] = {}  # and when each ended, the oldest first

    def load(self, file: StoreFile) -> None:
        self.rooms.load(file)
        self._results = {Result(at, data): ms for data, at, ms in file.entries(_RESULT, int)}
        self._matches = {Result(at, data): ms for data, at, ms in file.entries(_MATCH, int)}

    async def create(self, code: str, creation_key: str, checkpoint: bytes, node: str) -> Created:
        if room := self.rooms.get(code):
            return Created.BEFORE if room.creation_key == creation_key else Created.BY_ANOTHER
        self.rooms.create(code, Head(creation_key=creation_key, owner=node, checkpoint=checkpoint))
        return Created.NOW

    async def claim(self, code: str, node: str, alive: Sequence[str]) -> Claim | str | None:
        room = self.rooms.get(code)
        if room is None:
            return None
        if room.owner != node and room.owner in alive:
            return room.owner
        steps = room.between(room.checkpoint_seq + 1, room.seq)
        if room.owner is None:
            return Claim(None, room.checkpoint, steps)
        room.owner, room.epoch = node, room.epoch + 1
        self.rooms.save(code)
        return Claim(room.epoch, room.checkpoint, steps)

    async def peek(self, code: str) -> tuple[bytes, list[bytes]] | None:
        room = self.rooms.get(code)
        return (room.checkpoint, room.between(room.checkpoint_seq + 1, room.seq)) if room else None

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        outcomes = [self._append(append) for append in appends]
        self.rooms.end_batch()
        return outcomes

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        room = self.rooms.get(code)
        return room.between(first_seq, last_seq) if room else []

    async def rounds(self, code: str, first: int, count: int) -> list[bytes]:
        endings = self.rooms[code].endings if code in self.rooms else ()
        return [ending.entry for ending in endings if ending.round >= first][:count]

    async def codes(self) -> AsyncIterator[list[str]]:
        codes = [*self.rooms]
        for at in range(0, len(codes), _CODES_AT_ONCE):
            yield codes[at : at + _CODES_AT_ONCE]

    async def rewrite(self, code: str, new: Mapping[bytes, bytes], drop_creation_key: bool) -> None:
        if room := self.rooms.get(code):
            room.rewrite(new, drop_creation_key)
            self.rooms.save_rewritten(code)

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
        self._set_due(result, until_ms)
        return True

    async def remove_result(self, result: Result) -> None:
        self._results.pop(result, None)
        self._file.delete(_RESULT, result.data)

    async def waiting_matches(self, until_ms: int, most: int) -> tuple[list[Result], int]:
        due = (match for match, ended_ms in self._matches.items() if ended_ms <= until_ms)
        return [*islice(due, most)], len(self._matches)

    async def postpone_matches(self, matches: list[Result], until_ms: int) -> None:
        for match in self._matches.keys() & matches:
            self._add_match(match, until_ms)

    async def remove_matches(self, matches: list[Result]) -> None:
        for match in matches:
            self._remove_match(match)

    async def retire(self, codes: list[str]) -> None:
        for code in codes:
            if (room := self.rooms.get(code)) and room.owner:
                self.backlog.retire(code, self._retention_seconds)

    async def owner(self, code: str) -> str | None:
        return self.rooms[code].owner if code in self.rooms else None

    async def owners(self, partitions: Sequence[int]) -> dict[str, str]:
        rooms, wanted = self.rooms.items(), set(partitions)
        return {code: r.owner for code, r in rooms if r.owner and partition_of(code) in wanted}

    def _append(self, append: Append) -> bool:
        room = self.rooms.get(append.code)
        if room is None or room.epoch != append.epoch:
            return False
        if room.seq != append.after_seq:
            return room.seq == append.after_seq + len(append.steps)
        for ending in append.endings:
            if ending.archive_ms:
                self.backlog.add(append.code, ending.archive_ms)
            if ending.result:
                self._set_due(Result(partition_of(append.code), ending.result), 0)
            if ending.finished:
                self._add_match(
                    Result(partition_of(append.code), ending.finished), ending.archive_ms
                )
        self.rooms.extend(room, append)
        return True

    def _set_due(self, result: Result, due_ms: int) -> None:
        self._results[result] = due_ms
        self._file.put(_RESULT, result.data, due_ms, result.partition)

    def _add_match(self, match: Result, ended_ms: int) -> None:
        self._matches[match] = ended_ms
        self._file.put(_MATCH, match.data, ended_ms, match.partition)

    def _remove_match(self, match: Result) -> None:
        self._matches.pop(match, None)
        self._file.delete(_MATCH, match.data)
