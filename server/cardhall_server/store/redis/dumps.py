"""Keeping the dump of a Redis with no append-only file younger than what the nodes remember."""

from contextlib import suppress

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.master import read_info


async def renew_dumps(redis: RedisClient) -> None:
    """For when a node has gone, which can't repair what it wrote.

    A Redis that has never had a dump is given none, as its owner may want nothing on its disk.
    """
    # It refuses while it is taking one, which does as well.
    with suppress(StoreError):
        reports = map(read_info, await redis.call_each_master(Lane.READS, ("INFO",)))
        if any(map(_relies_on_dumps, reports)):
            await redis.call_each_master(Lane.READS, ("BGSAVE", "SCHEDULE"))


def _relies_on_dumps(info: dict[str, str]) -> bool:
    dumps = {info.get("rdb_saves", "0"), info.get("rdb_last_load_keys_loaded", "0")}
    return info.get("aof_enabled") == "0" and dumps != {"0"}
