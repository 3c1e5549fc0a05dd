"""Who speaks for a seat.

The newest socket to join holds the seat, and what an older one or a spectator sends doesn't count.
A player's HTTP calls count too, and take nothing from its socket.
"""

import asyncio
from collections.abc import Callable
from enum import Enum, auto

from cardhall_engine.messages import Seat
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room import seating
from cardhall_server.room.room import Room
from cardhall_server.runtime.client import Client, Subscription
from cardhall_server.settings import Settings

_ROOMS_REMEMBERED = 64


class Rejoin(commands.Join, kw_only=True):
    """A join that a node makes for its socket after a room has moved. The player did nothing."""

    joined_ms: int


class Role(Enum):
    """What a socket is to a room, if it does not hold a seat."""

    SPECTATOR = auto()
    REPLACED = auto()  # a newer socket of its player has taken the seat


class Seats:
    """One room's record of who speaks for each seat. Like the room, it is ahead of the commits."""

    def __init__(self, settings: Settings, on_absent: Callable[[str], None]) -> None:
        """`on_absent` is told of a player who has no socket here, and has stopped calling."""
        self._settings = settings
        self._on_absent = on_absent
        self.holders: dict[Client, Seat] = {}
        self._joined_ms: dict[Seat, int] = {}  # when each holder did
        self._others: dict[Client, Role] = {}
        self._callers: dict[str, asyncio.TimerHandle] = {}

    def seat_of(self, client: Client, room: Room) -> Seat:
        """The seat for which this socket may move, chat and get ready."""
        if client in self.holders:
            return self.holders[client]
        message = f"This socket has no seat in {room.state.code}. Join the room first."
        raise Refused(Code.NOT_SEATED, message)

    def present(self) -> set[str]:
        return {*(client.player for client in self.holders), *self._callers}

    def take_seat(self, client: Client, join: commands.Join, joined_ms: int, room: Room) -> None:
        older = next((other for other in self.holders if other.player == client.player), None)
        rejoins = isinstance(join, Rejoin)
        outrun = rejoins and older and self._joined_ms[self.holders[older]] > joined_ms
        if outrun or self._others.get(client) is Role.REPLACED:
            raise _replaced()
        seat = seating.sit(room, client.player, client.name, join.ready, keeps_autoplay=rejoins)
        if older:
            del self.holders[older]
            # A replaced socket is out of the room by the time that it closes, so it doesn't say so.
            self._others = {c: role for c, role in self._others.items() if not c.closed}
            self._others[older] = Role.REPLACED
        self._others.pop(client, None)
        self.holders[client], self._joined_ms[seat] = seat, joined_ms

    def watch(self, client: Client, room: Room) -> None:
        most, roles = self._settings.spectators, self._others.items()
        others = sum(role is Role.SPECTATOR for other, role in roles if other is not client)
        if others >= most and not client.unlimited:
            message = f"{room.state.code} has its {most} spectators. Try later."
            raise Refused(Code.ROOM_FULL, message)
        self._others.setdefault(client, Role.SPECTATOR)

    def leave(self, client: Client, room: Room) -> None:
        """Leaving needs no join, but a spectator or a replaced socket gives up no seat."""
        role = self._others.get(client)
        self.holders.pop(client, None)
        if role is None:
            seating.remove_player(room, client.player)
        elif role is Role.SPECTATOR:
            del self._others[client]

    def disconnect(self, client: Client) -> None:
        self._others.pop(client, None)
        if self.holders.pop(client, None) is not None:
            self.check_presence(client.player)

    def note_call(self, player: str) -> None:
        """A player counts as connected for a while after each HTTP call."""
        if timer := self._callers.get(player):
            timer.cancel()
        loop, seconds = asyncio.get_running_loop(), self._settings.calling_seconds
        self._callers[player] = loop.call_later(seconds, self._forget_caller, player)

    def check_presence(self, player: str) -> None:
        if player not in self.present():
            self._on_absent(player)

    def release_lost_seats(self, room: Room) -> list[str]:
        """Gives the players whose sockets held a seat that is theirs no more."""
        lost = [client for client in self.holders if client.player not in room.players]
        for client in lost:
            del self.holders[client]
        return [client.player for client in lost]

    def restore(self, subscriptions: dict[Client, Subscription], room: Room) -> list[str]:
        """Go back to what the sockets have been told, after the room was loaded again.

        Gives the players who were told of a seat that the loaded room doesn't have for them.
        """
        self.holders, self._others, lost = {}, {}, []
        for client, subscription in subscriptions.items():
            seat = room.state.seat_of(client.player)
            if not subscription.seated:
                self._others[client] = Role.SPECTATOR
            elif seat is None:
                lost.append(client.player)
            else:
                self.holders[client], self._joined_ms[seat] = seat, subscription.joined_ms
        return lost

    def _forget_caller(self, player: str) -> None:
        del self._callers[player]
        self.check_presence(player)


class PastRoles(dict[str, Role]):
    """The last few rooms in which a socket watched or was replaced, by their codes.

    A room forgets a socket that is out of it, so the socket's node applies the same rules by this.
    """

    def note_join(self, code: str, subscription: Subscription) -> None:
        if subscription.seated:
            self.pop(code, None)
        elif code not in self:
            self.note(code, Role.SPECTATOR)

    def note(self, code: str, role: Role) -> None:
        self[code] = role
        if len(self) > _ROOMS_REMEMBERED:
            del self[next(iter(self))]

    def check_join(self, code: str, join: commands.Join) -> None:
        if self.get(code) is Role.REPLACED and not join.watch:
            raise _replaced()


def _replaced() -> Refused:
    message = "A newer socket took this seat. Open another socket to take it back."
    return Refused(Code.FORBIDDEN, message)
