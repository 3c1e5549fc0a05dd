"""Who is in which rooms, and which tables a quick match may fill."""

from collections import defaultdict

from cardhall_server.room.state import RoomState


class Lobby:
    def __init__(self) -> None:
        # For each player, its rooms: True for a seat, False for a room made and not yet used.
        self._rooms_of: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        self._players_of: dict[str, list[str]] = {}
        self._quick: dict[str, str] = {}
        self._open: defaultdict[str, dict[str, RoomState]] = defaultdict(dict)

    def update(self, state: RoomState) -> None:
        self.remove(state)
        if state.closed:
            return
        ties = {occupant.player: True for _, occupant in state.humans()}
        if state.seq == 0:
            ties[state.creator] = False
        self._players_of[state.code] = list(ties)
        for player, seated in ties.items():
            self._rooms_of[player][state.code] = seated
        if not state.private and not state.stacked and state.options == state.game.options():
            self._quick[state.code] = state.game_name
            if not all(state.seats):
                self._open[state.game_name][state.code] = state

    def remove(self, state: RoomState) -> None:
        for player in self._players_of.pop(state.code, ()):
            del self._rooms_of[player][state.code]
            if not self._rooms_of[player]:
                del self._rooms_of[player]
        self._quick.pop(state.code, None)
        self._open[state.game_name].pop(state.code, None)

    def rooms_of(self, player: str) -> dict[str, bool]:
        return self._rooms_of.get(player, {})

    def quick_seat(self, player: str, game: str) -> str | None:
        """The quick-match table at which the player already sits."""
        rooms = self.rooms_of(player)
        return next((code for code in rooms if rooms[code] and self._quick.get(code) == game), None)

    def best_open(self, game: str) -> str | None:
        """The table with a free seat at which the most people are waiting."""
        return max(
            self._open[game],
            key=lambda code: sum(at.connected for _, at in self._open[game][code].humans()),
            default=None,
        )
