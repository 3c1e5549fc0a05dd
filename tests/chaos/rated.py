"""Tables of quick rated play, so that matches are ending whenever a fault strikes."""

from time import monotonic

import httpx

from chaos.tables import Table

ADMIN_TOKEN = "the-chaos-run-s-admin"
THINK_SECONDS = 0.05


def http_url(socket_url):
    return socket_url.replace("ws://", "http://").removesuffix("/ws")


class RatedTable(Table):
    """A reserved table. It shares a player with its `neighbour`, so their ratings interleave."""

    def __init__(self, game, seats, neighbour=None):
        super().__init__(game)
        self.think_seconds = THINK_SECONDS
        self._neighbour, self._seats_moved_at = neighbour, [0] * seats

    def has_recovered(self, since):
        """At this pace the seats are seldom all at one step, so each must have moved."""
        return min(self._seats_moved_at) > since

    def _tokens(self):
        shared = self._neighbour.clients[-1].token if self._neighbour else ""
        return [shared, *[""] * (len(self._seats_moved_at) - 1)]

    async def _create(self, url):
        players = [client.player for client in self.clients]
        options = {"seats": len(players), "match_rounds": 1, "pause_seconds": 0}
        reservation = {"game": self.game.name, "options": options, "rated": True}
        reservation |= {"players": players, "ref": players[-1]}
        async with httpx.AsyncClient(headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}) as admin:
            reply = await admin.post(f"{http_url(url)}/api/rooms", json=reservation, timeout=None)
        assert reply.is_success, reply.text
        return reply.json()["room"]

    def _note_move(self, seat, prompt):
        super()._note_move(seat, prompt)
        self._seats_moved_at[seat] = monotonic()


def rated_tables():
    """They must sit down in this order."""
    first = RatedTable("paodekuai", 2)
    second = RatedTable("paodekuai", 3, first)
    return [first, second, RatedTable("spades", 4, second)]
