"""Seekers' tickets in Redis."""

from collections.abc import Sequence

from cardhall_server.store.base import LONGEST_TICKET_MS, Swap
from cardhall_server.store.redis import keys
from cardhall_server.store.redis.client import Lane, RedisClient
from cardhall_server.store.redis.repair import Repair
from cardhall_server.store.redis.script import Call, Script, Word

_RENEW, _SWAP = Script("tickets", "renew_tickets"), Script("tickets", "swap_tickets")
_PAGE = Script("tickets", "page_tickets")


class RedisTickets:
    """`Tickets` in three keys of one hash slot, which tickets.lua describes."""

    def __init__(self, redis: RedisClient, repair: Repair) -> None:
        self._redis = redis
        self._repair = repair  # which drops the tickets that a new master has

    async def renew(self, players: Sequence[str]) -> list[bytes]:
        call = _RENEW(keys.TICKETS, LONGEST_TICKET_MS, *players)
        return [*(await self._repair.calls(Lane.READS, call))[0]]

    async def swap(self, groups: Sequence[Sequence[Swap]]) -> list[bool]:
        call = _SWAP(
            keys.TICKETS, LONGEST_TICKET_MS, *(word for each in groups for word in _words(each))
        )
        return [*map(bool, (await self._repair.calls(Lane.CLAIMS, call))[0])]

    async def page(self, queue: str, after: tuple[int, str], count: int) -> list[bytes]:
        call = _PAGE(keys.TICKETS, LONGEST_TICKET_MS, _place(queue, *after), f"{queue}\1", count)
        return [*(await self._repair.calls(Lane.READS, call))[0]]

    async def take_turn(self, queue: str, turn_ms: int, by_force: bool) -> bool:
        call: Call = ("SET", keys.turn(queue), 1, "PX", turn_ms, *(() if by_force else ("NX",)))
        return bool(await self._redis.call(Lane.READS, call))


def _words(group: Sequence[Swap]) -> list[Word]:
    words: list[Word] = [len(group)]
    for player, old, new, queue, since_ms, keep_ms in group:
        words += player, old, new, queue and _place(queue, since_ms, player), keep_ms
    return words


def _place(queue: str, since_ms: int, player: str) -> str:
    return f"{queue}\0{since_ms:015}{player}"
