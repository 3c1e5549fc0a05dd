"""A seeker's ticket. Nodes of two releases read each other's, so only add fields, with defaults."""

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cardhall_server.store.base import Swap


class Wish(Struct, frozen=True, array_like=True, gc=False):
    """What a `seek` asks for. Those with the same `queue` may meet."""

    game: str
    seats: int
    queue: str
    party: str = ""  # a digest of its key and size
    party_size: int = 1
    bots_after_ms: int | None = None


class Table(Struct, frozen=True, array_like=True, gc=False):
    """A table that tickets were taken for. Any node can make its room from this, and only once."""

    id: str
    players: tuple[str, ...]  # by seat; "" for a bot
    formed_ms: int
    parties: tuple[tuple[int, ...], ...] = ()  # the seats of each


class Ticket(Struct, frozen=True, array_like=True, gc=False):
    """A player's one place in matchmaking: waiting, taken for a `table`, or ended.

    An ended one is kept for a while, so that a node with an earlier one doesn't put that back.
    """

    player: str
    node: str  # which has the socket
    asked_ms: int  # rises with each of the player's commands
    wish: Wish | None  # None once it has ended
    rating: float = 0
    since_ms: int = 0
    table: Table | None = None
    last_table: str = ""  # the id of one that it is done with

    def replaces(self, other: "Ticket") -> bool:
        return (self.asked_ms, self.node) > (other.asked_ms, other.node)

    def without_table(self) -> "Ticket":
        return replace(self, table=None, last_table=self.table.id) if self.table else self

    def in_place_of(self, stored: bytes) -> Swap:
        queue = self.wish.queue if self.wish and not self.table else ""
        return Swap(self.player, stored, _encode(self), queue, self.since_ms)


_encode = msgpack.Encoder().encode
read_ticket = msgpack.Decoder(Ticket).decode
