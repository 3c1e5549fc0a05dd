"""Seekers' tickets in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import OrderedDict
from collections.abc import Callable, Sequence

from cardhall_server.store.base import TICKET_MS, Swap


class MemoryTickets:
    """The `Tickets` of a server without Redis, and of the simulation."""

    def __init__(self, now_ms: Callable[[], int]) -> None:
        self._now_ms = now_ms
        self._tickets: dict[str, Swap] = {}
        self._expiries: OrderedDict[str, int] = OrderedDict()  # the soonest first
        self._queues: dict[str, list[tuple[int, str]]] = {}
        self._turns: dict[str, int] = {}

    async def renew(self, players: Sequence[str]) -> list[bytes]:
        self._expire()
        for player in filter(self._tickets.__contains__, players):
            self._keep(player)
        return [*map(self._read, players)]

    async def swap(self, groups: Sequence[Sequence[Swap]]) -> list[bool]:
        self._expire()
        return [*map(self._swap, groups)]

    async def page(self, queue: str, after: tuple[int, str], count: int) -> list[bytes]:
        self._expire()
        waiting = self._queues.get(queue, [])
        first = bisect_right(waiting, after)
        return [self._read(player) for _, player in waiting[first : first + count]]

    async def take_turn(self, queue: str, turn_ms: int, by_force: bool) -> bool:
        now_ms = self._now_ms()
        if taken := by_force or self._turns.get(queue, 0) <= now_ms:
            self._turns[queue] = now_ms + turn_ms
        return taken

    def _swap(self, group: Sequence[Swap]) -> bool:
        if all(self._read(swap.player) == swap.old for swap in group):
            for swap in group:
                self._remove(swap.player)
                self._tickets[swap.player] = swap
                self._keep(swap.player)
                if swap.queue:
                    insort(self._queues.setdefault(swap.queue, []), (swap.since_ms, swap.player))
        return all(self._read(swap.player) == swap.new for swap in group)

    def _read(self, player: str) -> bytes:
        return self._tickets[player].new if player in self._tickets else b""

    def _keep(self, player: str) -> None:
        self._expiries[player] = self._now_ms() + TICKET_MS
        self._expiries.move_to_end(player)

    def _remove(self, player: str) -> None:
        if (ticket := self._tickets.pop(player, None)) and ticket.queue:
            waiting = self._queues[ticket.queue]
            del waiting[bisect_left(waiting, (ticket.since_ms, player))]

    def _expire(self) -> None:
        now_ms = self._now_ms()
        while self._expiries and next(iter(self._expiries.values())) <= now_ms:
            self._remove(self._expiries.popitem(last=False)[0])
