"""Keeping the dump of a Redis with no append-only file younger than what the nodes remember."""

from contextlib import suppress

from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.connection import read_info
from cardhall_server.store.redis.url import Host


class Dumps:
    """Asks for a new dump when a node has gone, as that node can't repair what it wrote.

    A Redis that has never had a dump is given none, as its owner may want nothing on its disk.
    """

    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis
        # Masters that were taking a dump already. That one may lack the node's last writes.
        self._busy: set[Host] = set()

    async def renew(self) -> None:
        with suppress(StoreError):
            await self._ask(await self._redis.masters())

    async def ask_again(self) -> None:
        await self._ask(self._busy)

    async def _ask(self, masters: set[Host]) -> None:
        self._busy = {master for master in masters if await self._is_too_busy(master)}

    async def _is_too_busy(self, master: Host) -> bool:
        """Has it begin a dump, if it can. SCHEDULE waits for any child process but a dump's."""
        try:
            info = read_info(await self._redis.call_master(master, Lane.READS, ("INFO",)))
            if _relies_on_dumps(info):
                await self._redis.call_master(master, Lane.READS, ("BGSAVE", "SCHEDULE"))
        except StoreError as error:
            return "already in progress" in str(error)
        return False


def _relies_on_dumps(info: dict[str, str]) -> bool:
    dumps = {info.get("rdb_saves", "0"), info.get("rdb_last_load_keys_loaded", "0")}
    return info.get("aof_enabled") == "0" and dumps != {"0"}
