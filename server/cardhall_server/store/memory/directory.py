"""The directory in memory."""

from collections import defaultdict
from collections.abc import Callable

from cardhall_server.store.base import HOLD_MS, Listing


class MemoryDirectory:
    def __init__(self, now_ms: Callable[[], int]) -> None:
        self._now_ms = now_ms
        self._rooms: dict[str, Listing] = {}
        self._rooms_of: defaultdict[str, dict[str, Listing]] = defaultdict(dict)
        # For each table that a quick match may fill: who has a seat held, and until when.
        self._open: dict[str, dict[str, int]] = {}

    async def post(self, listings: list[Listing]) -> None:
        for new in listings:
            old = self._rooms.get(new.code)
            if old is None or new.closed or (old.epoch, old.seq) <= (new.epoch, new.seq):
                self._replace(old, new)

    async def rooms_of(self, player: str) -> list[Listing]:
        return list(self._rooms_of.get(player, {}).values())

    async def match(self, game: str, player: str, may_hold: bool) -> str | None:
        for room in await self.rooms_of(player):
            if room.quick and room.game == game and player in room.players:
                return room.code
        now_ms, choices = self._now_ms(), {}
        for code, holds in self._open.items():
            room, held = self._rooms[code], [who for who, ms in holds.items() if ms > now_ms]
            if room.game == game and player in held:
                return code
            if room.game == game and len(held) < room.free:
                choices[code] = room.waiting + len(held)
        if not (choices and may_hold):
            return None
        code = max(choices, key=choices.__getitem__)
        self._open[code][player] = now_ms + HOLD_MS
        return code

    def _replace(self, old: Listing | None, new: Listing) -> None:
        code = new.code
        for player in _tied_to(old) if old else ():
            del self._rooms_of[player][code]
            if not self._rooms_of[player]:
                del self._rooms_of[player]
        holds = self._open.pop(code, {})
        if new.closed:
            self._rooms.pop(code, None)
            return
        self._rooms[code] = new
        for player in _tied_to(new):
            self._rooms_of[player][code] = new
        if new.quick and new.free:
            self._open[code] = {who: ms for who, ms in holds.items() if who not in new.players}


def _tied_to(room: Listing) -> tuple[str, ...]:
    return (room.creator,) if room.creator else room.players
