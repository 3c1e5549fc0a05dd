"""Journals in Redis: one script call for each change."""

import math
from collections.abc import AsyncIterator, Mapping, Sequence
from hashlib import sha1
from itertools import compress

from cardhall_server.store.base import (
    MOST_WAITING_MATCHES,
    PARTITIONS,
    Append,
    Claim,
    Created,
    Result,
    StoreError,
    partition_of,
)
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.backlog import RedisBacklog
from cardhall_server.store.redis.checks import check_channels, check_eviction
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.connection import OutOfMemory
from cardhall_server.store.redis.script import Call, Script, Word
from cardhall_server.telemetry.logs import log

_CREATE = Script("create", flags="")  # the one that a full Redis refuses
_OPEN, _CLAIM = Script("open"), Script("damage", "claim")
_APPEND, _POSTPONE = Script("damage", "append"), Script("postpone")
_REWRITE = Script("rewrite")
_KEYS_AT_ONCE = 200


class RedisJournal:
    """A `Journal` in a hash and two streams for each room."""

    def __init__(self, redis: RedisClient, history_steps: int, retention_seconds: float) -> None:
        self._redis = redis
        self.backlog = RedisBacklog(redis)
        self._kept = f"{history_steps} {history_steps // 10} {MOST_WAITING_MATCHES}"
        self._retention_ms = math.ceil(retention_seconds * 1000)
        self._full = False

    async def open(self, new_signing_key: bytes) -> bytes:
        call = _OPEN([keys.META], keys.FORMAT, new_signing_key)
        format, signing_key = await self._redis.call(Lane.CLAIMS, call)
        if int(format) != keys.FORMAT:
            raise StoreError(
                f"it holds format {int(format)} and this Cardhall reads format {keys.FORMAT}. "
                "Upgrade Cardhall, or use another database."
            )
        await check_channels(self._redis)
        await check_eviction(self._redis)
        return bytes(signing_key)

    async def create(self, code: str, creation_key: str, checkpoint: bytes, node: str) -> Created:
        call = _CREATE(keys.of_room(code), code, creation_key, checkpoint, node)
        try:
            created = await self._redis.call(Lane.CLAIMS, call)
        except OutOfMemory:
            if not self._full:
                log.warning("redis_full", extra={"advice": "Raise maxmemory to allow new rooms."})
            self._full = True
            raise
        self._full = False
        return Created(created)

    async def claim(self, code: str, node: str, alive: Sequence[str]) -> Claim | str | None:
        call = _CLAIM(keys.of_room(code), code, node, " ".join(alive))
        stored = await self._redis.call(Lane.CLAIMS, call)
        if isinstance(stored, list):
            return Claim(stored[0] or None, stored[1], stored[2:])
        return stored.decode() if stored else None

    async def peek(self, code: str) -> tuple[bytes, list[bytes]] | None:
        # Not a script, which an ACL user that may only read can't run.
        call = "HMGET", keys.of_room(code).head, "checkpoint", "checkpoint_seq", "seq"
        checkpoint, checkpoint_seq, seq = await self._redis.call(Lane.READS, call)
        if not (checkpoint or checkpoint_seq or seq):
            return None
        if not (checkpoint and (checkpoint_seq or b"").isdigit() and (seq or b"").isdigit()):
            return b"", []  # as claim.lua gives a damaged room
        return checkpoint, await self.read(code, int(checkpoint_seq) + 1, int(seq))

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        # On Redis Cluster a script may touch only one partition. Elsewhere one call takes all.
        if self._redis.sharded:
            groups: dict[int, list[Append]] = {}
            for append in appends:
                groups.setdefault(partition_of(append.code), []).append(append)
            calls = list(map(self._append_call, groups.values()))
        else:
            calls = [self._append_call(appends)]
        replies = await self._redis.calls(Lane.COMMITS, calls)
        refused = {code.decode() for codes in replies for code in codes}
        return [append.code not in refused for append in appends]

    async def read(self, code: str, first_seq: int, last_seq: int) -> list[bytes]:
        key = keys.of_room(code).steps
        entries = await self._redis.call(Lane.READS, ("XRANGE", key, first_seq, last_seq))
        return [step for _, (_, step) in entries]

    async def rounds(self, code: str, first: int, count: int) -> list[bytes]:
        key = keys.of_room(code).rounds
        entries = await self._redis.call(Lane.READS, ("XRANGE", key, first, "+", "COUNT", count))
        return [entry for _, (_, entry) in entries]

    async def codes(self) -> AsyncIterator[list[str]]:
        async for heads in self._redis.scan(keys.ROOMS, "hash", _KEYS_AT_ONCE):
            yield [head.decode().rpartition(":")[2] for head in heads]

    async def rewrite(self, code: str, new: Mapping[bytes, bytes], drop_creation_key: bool) -> None:
        args: list[Word] = [int(drop_creation_key)]
        for old, data in new.items():
            args += sha1(old, usedforsecurity=False).hexdigest(), data
        await self._redis.call(Lane.READS, _REWRITE(keys.of_room(code), *args))

    async def results_due(self, partitions: Sequence[int], now_ms: int, most: int) -> list[Result]:
        calls: list[Call] = [
            ("ZRANGE", key, 0, now_ms, "BYSCORE", "LIMIT", 0, most)
            for key in map(keys.results, partitions)
        ]
        found = zip(partitions, await self._redis.calls(Lane.READS, calls), strict=True)
        return [Result(partition, data) for partition, due in found for data in due]

    async def postpone(self, result: Result, until_ms: int, if_due_ms: int | None = None) -> bool:
        condition = () if if_due_ms is None else (if_due_ms,)
        call = _POSTPONE([keys.results(result.partition)], result.data, until_ms, *condition)
        return bool(await self._redis.call(Lane.READS, call))

    async def remove_result(self, result: Result) -> None:
        await self._redis.call(Lane.READS, ("ZREM", keys.results(result.partition), result.data))

    async def waiting_matches(self, until_ms: int, most: int) -> tuple[list[Result], int]:
        names = [*map(keys.matches, range(PARTITIONS))]
        counts = await self._redis.calls(Lane.READS, [("ZCARD", name) for name in names])
        partitions = [*compress(range(PARTITIONS), counts)]
        calls: list[Call] = [
            ("ZRANGE", names[at], 0, until_ms, "BYSCORE", "LIMIT", 0, most, "WITHSCORES")
            for at in partitions
        ]
        found = sorted(
            (float(ended_ms), Result(at, data))
            for at, words in zip(partitions, await self._redis.read_committed(calls), strict=True)
            for data, ended_ms in zip(words[::2], words[1::2], strict=True)
        )
        return [match for _, match in found[:most]], sum(counts)

    async def remove_matches(self, matches: list[Result]) -> None:
        calls: list[Call] = [("ZREM", keys.matches(at), data) for at, data in matches]
        await self._redis.calls(Lane.READS, calls)

    async def retire(self, codes: list[str]) -> None:
        calls = [self.backlog.retire_call(code, self._retention_ms) for code in codes]
        await self._redis.calls(Lane.COMMITS, calls)

    async def owner(self, code: str) -> str | None:
        key = keys.of_room(code).owners
        node = await self._redis.call(Lane.READS, ("HGET", key, code))
        return node.decode() if node else None

    async def owners(self, partitions: Sequence[int]) -> dict[str, str]:
        calls: list[Call] = [("HGETALL", key) for key in map(keys.owners, partitions)]
        words = [
            word.decode() for table in await self._redis.calls(Lane.READS, calls) for word in table
        ]
        return dict(zip(words[::2], words[1::2], strict=True))

    def _append_call(self, appends: Sequence[Append]) -> Call:
        names: list[str] = []
        args: list[Word] = [self._kept]
        for a in appends:
            room = keys.of_room(a.code)
            names += room.head, room.steps
            extras = f"{a.checkpoint_seq} {len(a.endings)}" if a.checkpoint or a.endings else "0 0"
            args.append(f"{a.code} {a.epoch} {a.after_seq} {len(a.steps)} {extras}")
            args += a.steps
            if a.checkpoint:
                args.append(a.checkpoint)
            if a.endings:
                at = partition_of(a.code)
                names += room.rounds, keys.results(at), keys.unarchived(at), keys.matches(at)
                for e in a.endings:
                    args += f"{e.round}-{e.match}", e.entry, e.result, e.archive_ms, e.finished
        return _APPEND(names, *args)
