"""Writing the steps of many rooms to Redis at once, for the journal and for its repair."""

from collections.abc import Sequence

from cardhall_server.store.base import Append, partition_of
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.script import Call, Script, Word

_APPEND = Script("damage", "append")


class Appender:
    """Makes the calls of append.lua."""

    def __init__(self, redis: RedisClient, history_steps: int) -> None:
        self._redis = redis
        self._kept = f"{history_steps} {history_steps // 10}"

    async def write(self, appends: Sequence[Append]) -> set[str]:
        """Gives the codes of the rooms that were refused."""
        # On Redis Cluster a script may touch only one partition. Elsewhere one call takes all.
        if self._redis.sharded:
            groups: dict[int, list[Append]] = {}
            for append in appends:
                groups.setdefault(partition_of(append.code), []).append(append)
            calls = list(map(self._call, groups.values()))
        else:
            calls = [self._call(appends)]
        replies = await self._redis.calls(Lane.COMMITS, calls)
        return {code.decode() for codes in replies for code in codes}

    def _call(self, appends: Sequence[Append]) -> Call:
        names: list[str] = []
        args: list[Word] = [self._kept]
        for a in appends:
            room = keys.of_room(a.code)
            names += room.head, room.steps
            has_extras = a.checkpoint or a.endings or a.jobs
            extras = f"{a.checkpoint_seq} {len(a.endings)} {len(a.jobs)}" if has_extras else "0 0 0"
            args.append(f"{a.code} {a.epoch} {a.after_seq} {len(a.steps)} {extras}")
            args += a.steps
            if has_extras:
                _add_extras(a, names, args)
        return _APPEND(names, *args)


def _add_extras(append: Append, names: list[str], args: list[Word]) -> None:
    if append.checkpoint:
        args.append(append.checkpoint)
    if append.endings:
        names.append(keys.of_room(append.code).rounds)
    for ending in append.endings:
        args += f"{ending.round}-{ending.match}", ending.entry
    for job in append.jobs:
        names.append(keys.jobs(job.topic, job.partition))
        args += job.topic.value, job.due_ms, job.data
