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
