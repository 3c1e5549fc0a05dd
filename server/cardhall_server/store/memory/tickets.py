"""Seekers' tickets in memory."""

from bisect import bisect_left, bisect_right, insort
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence

from cardhall_server.store.base import Swap
from cardhall_server.store.memory.file import File, StoreFile

_TICKET = "ticket"  # the kind of entry in the file


class MemoryTickets:
    """The `Tickets` of a server without Redis, and of the simulation."""

    def __init__(self, now_ms: Callable[[], int], file: File) -> None:
        self._now_ms, self._file = now_ms, file
        self._tickets: dict[str, Swap] = {}
        # By how long they are kept, and then the soonest first.
        self._expiries: dict[int, OrderedDict[str, int]] = defaultdict(OrderedDict)
        self._queues: dict[str, list[tuple[int, str]]] = {}
        self._turns: dict[str, int] = {}

    def load(self, file: StoreFile) -> None:
        for table in (self._tickets, self._expiries, self._queues):
            table.clear()
        for until_ms, ticket in sorted(
            each for *_, each in file.entries(_TICKET, tuple[int, Swap])
        ):
            self._add(ticket)
            self._expiries[ticket.keep_ms][ticket.player] = until_ms
        self.expire()

    async def renew(self, players: Sequence[str]) -> list[bytes]:
        self.expire()
        for player in filter(self._tickets.__contains__, players):
            self._keep(player)
        return [*map(self._read, players)]

    async def swap(self, groups: Sequence[Sequence[Swap]]) -> list[bool]:
        self.expire()
        return [*map(self._swap, groups)]

    async def page(self, queue: str, after: tuple[int, str], count: int) -> list[bytes]:
        self.expire()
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
                self._add(swap._replace(old=b""))
                self._keep(swap.player)
        return all(self._read(swap.player) == swap.new for swap in group)

    def _read(self, player: str) -> bytes:
        return self._tickets[player].new if player in self._tickets else b""

    def _keep(self, player: str) -> None:
        ticket = self._tickets[player]
        until_ms = self._expiries[ticket.keep_ms][player] = self._now_ms() + ticket.keep_ms
        self._expiries[ticket.keep_ms].move_to_end(player)
        self._file.put(_TICKET, player.encode(), (until_ms, ticket))

    def _add(self, ticket: Swap) -> None:
        self._tickets[ticket.player] = ticket
        if ticket.queue:
            insort(self._queues.setdefault(ticket.queue, []), (ticket.since_ms, ticket.player))

    def _remove(self, player: str) -> None:
        if not (ticket := self._tickets.pop(player, None)):
            return
        del self._expiries[ticket.keep_ms][player]
        if ticket.queue:
            waiting = self._queues[ticket.queue]
            del waiting[bisect_left(waiting, (ticket.since_ms, player))]

    def expire(self) -> None:
        now_ms = self._now_ms()
        for expiries in self._expiries.values():
            while expiries and next(iter(expiries.values())) <= now_ms:
                self._remove(player := next(iter(expiries)))
                self._file.delete(_TICKET, player.encode())
