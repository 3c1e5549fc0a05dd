"""Each table's whole journal, though the archive takes old steps out of Redis."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from redis import RedisError

from cardhall_server.store.redis import keys

# Redis keeps a room's latest 500. A step is copied late, as a fault may yet lose a new one.
_AGE_IN_STEPS, _AT_ONCE = 150, 50


class Journals:
    """Copies steps from Redis before they are dropped. What Redis has at the end prevails."""

    def __init__(self, redis):
        self._redis, self._copies = redis, defaultdict(dict)

    async def follow(self, tables):
        while True:
            for table in list(tables):
                first, last = len(self._copies[table.code]) + 1, table.seq - _AGE_IN_STEPS
                if last - first >= _AT_ONCE:
                    with suppress(RedisError):
                        steps = await asyncio.to_thread(self._read, table.code, first, last)
                        self._copies[table.code] |= steps
            await asyncio.sleep(0.5)

    def of(self, code):
        stored = self._read(code, "-", "+")
        first = min(stored, default=0)
        return [
            *(step for seq, step in self._copies[code].items() if seq < first),
            *stored.values(),
        ]

    def _read(self, code, first, last):
        entries = self._redis.master.command("XRANGE", keys.of_room(code).steps, first, last)
        return {int(id.partition(b"-")[0]): fields[b"s"] for id, fields in entries}
