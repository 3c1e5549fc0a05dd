"""The directory in Redis."""

from msgspec import msgpack

from cardhall_server.store.base import HOLD_MS, Listing
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.line import Script
from cardhall_server.store.redis.masters import Lane, Masters

_POST, _ROOMS_OF = Script("directory", "post"), Script("directory", "rooms_of")
_MATCH = Script("directory", "match")


class RedisDirectory:
    def __init__(self, redis: Masters) -> None:
        self._redis = redis

    async def post(self, listings: list[Listing]) -> None:
        names = [*keys.DIRECTORY, *(keys.open_tables(listing.game) for listing in listings)]
        call = _POST(names, *map(msgpack.encode, listings))
        await self._redis.call(Lane.COMMITS, call)

    async def rooms_of(self, player: str) -> list[Listing]:
        stored = await self._redis.call(Lane.READS, _ROOMS_OF(keys.DIRECTORY, player))
        listings = [msgpack.decode(listing, type=Listing) for listing in stored]
        return [room for room in listings if player in (room.creator, *room.players)]

    async def match(self, game: str, player: str, may_hold: bool) -> str | None:
        names = [*keys.DIRECTORY, keys.open_tables(game)]
        code = await self._redis.call(
            Lane.READS, _MATCH(names, game, player, HOLD_MS if may_hold else 0)
        )
        return code.decode() if code else None
