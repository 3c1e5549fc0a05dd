"""The archive's backlog in Redis."""

import math
from collections.abc import AsyncIterator, Sequence
from hashlib import sha1

from cardhall_server.store.backlog import (
    ARCHIVED_STEPS_SECONDS,
    UNARCHIVED_SECONDS,
    Archived,
    Entry,
    Unarchived,
    Waiting,
)
from cardhall_server.store.base import partition_of
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.checks import check_database_commands
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.script import Call, Script

_READ, _DROP = Script("damage", "unarchived"), Script("archived")
_RETIRE, _SWEEP = Script("damage", "backlog", "retire"), Script("backlog", "sweep")
_KEYS_AT_ONCE = 200


class RedisBacklog:
    """A `Backlog` in a sorted set for each partition, and a few fields of each room's head."""

    def __init__(self, redis: RedisClient, retention_seconds: float) -> None:
        self._redis = redis
        self.retention_ms = math.ceil(retention_seconds * 1000)
        self._wait_ms = 0

    async def open(self) -> None:
        await check_database_commands(self._redis)
        self.await_archive(True)

    def await_archive(self, awaits: bool) -> None:
        self._wait_ms = UNARCHIVED_SECONDS * 1000 if awaits else 0

    async def retire(self, codes: Sequence[str]) -> None:
        calls = [_RETIRE(_keys_of(code), code, self.retention_ms, self._wait_ms) for code in codes]
        await self._redis.calls(Lane.COMMITS, calls)

    async def waiting(self, partitions: Sequence[int], now_ms: int, most: int) -> Waiting:
        names = [*map(keys.unarchived, partitions)]
        counts = await self._redis.calls(Lane.READS, [("ZCARD", name) for name in names])
        calls: list[Call] = [
            ("ZRANGE", name, 0, now_ms, "BYSCORE", "LIMIT", 0, most, "WITHSCORES")
            for name, count in zip(names, counts, strict=True)
            if count
        ]
        due = sorted(
            (int(float(since_ms)), code.decode())
            for words in await self._redis.calls(Lane.READS, calls)
            for code, since_ms in zip(words[::2], words[1::2], strict=True)
        )
        return Waiting([code for _, code in due], sum(counts), due[0][0] if due else None)

    async def read(self, codes: Sequence[str], most_entries: int) -> list[Unarchived]:
        calls = [_READ(_keys_of(code), code, most_entries) for code in codes]
        rooms = []
        for code, reply in zip(codes, await self._redis.read_committed(calls), strict=True):
            if reply:
                epoch, seq, checkpoint, checkpoint_seq, round, last_seq, owned, entries = reply
                head = int(epoch), int(seq), checkpoint, int(checkpoint_seq)
                listed = [Entry(id, data) for id, (_, data) in entries]
                archived = int(round or 0), int(last_seq or 0)
                rooms.append(Unarchived(code, *head, *archived, not owned, listed))
        return rooms

    async def steps(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[bytes]]:
        calls: list[Call] = [("XRANGE", keys.of_room(code).steps, *seqs) for code, *seqs in ranges]
        replies = await self._redis.calls(Lane.READS, calls)
        return [[step for _, (_, step) in entries] for entries in replies]

    async def drop(self, rooms: Sequence[Archived], steps_kept: int) -> None:
        calls = []
        for room, round, seq, since_ms, whole in rooms:
            id, data = room.entries[-1] if room.entries else (b"", b"")
            digest = sha1(data, usedforsecurity=False).hexdigest()
            end: tuple[int, ...] = (room.seq, ARCHIVED_STEPS_SECONDS * 1000) if whole else ()
            args = room.code, room.epoch, id, digest, round, seq, since_ms, steps_kept
            calls.append(_DROP(_keys_of(room.code), *args, *end))
        await self._redis.calls(Lane.READS, calls)

    async def postpone(self, code: str, until_ms: int) -> None:
        room = keys.of_room(code)
        calls: list[Call] = [("ZADD", keys.unarchived(partition_of(code)), "XX", until_ms, code)]
        # GT leaves alone the keys of an open room, which never expire.
        calls += [("PEXPIRE", k, self._wait_ms, "GT") for k in (room.head, room.steps, room.rounds)]
        await self._redis.calls(Lane.READS, calls)

    async def sweep(self) -> AsyncIterator[int]:
        async for heads in self._redis.scan(keys.ROOMS, "hash", _KEYS_AT_ONCE):
            codes = [head.decode().rpartition(":")[2] for head in heads]
            calls = [_SWEEP(_keys_of(code), code, self._wait_ms) for code in codes]
            yield sum(await self._redis.calls(Lane.READS, calls))


def _keys_of(code: str) -> tuple[str, ...]:
    return *keys.of_room(code), keys.unarchived(partition_of(code))
