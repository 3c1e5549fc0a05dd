"""A seeker's ticket. It may be stored through an upgrade, so only add fields, with defaults."""

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cardhall_server.store.base import LONGEST_TICKET_MS, TICKET_MS, Swap


class Criteria(Struct, frozen=True, array_like=True, gc=False):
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

    An ended one is kept for a while, so that a node with an earlier one doesn't put that back. One
    that tells of no-shows is kept for longer.
    """

    player: str
    node: str  # which has the socket
    asked_ms: int  # rises with each of the player's commands
    criteria: Criteria | None  # None once it has ended
    rating: float = 0
    since_ms: int = 0
    table: Table | None = None
    last_table: str = ""  # the id of one that it is done with
    came_ms: int = 0  # when the player was last kept waiting at a table by others who didn't come
    # The table that it had as it ended. The next `seek` looks whether that was dealt.
    left: tuple[Criteria, Table] | None = None
    no_shows: int = 0  # since the player was last dealt in
    held_ms: int = 0  # for those, it gets no table until then

    @property
    def given(self) -> tuple[Criteria, Table] | None:
        """The table that it has, or had as it ended."""
        return (self.criteria, self.table) if self.criteria and self.table else self.left

    def ended(self) -> "Ticket":
        return replace(self.without_table(), criteria=None, left=self.given)

    def after(self, old: "Ticket") -> "Ticket":
        """This new ticket, with what the player's last one tells of no-shows."""
        return replace(
            self,
            since_ms=max(self.since_ms, old.held_ms),
            last_table=old.last_table,
            no_shows=old.no_shows,
            held_ms=old.held_ms,
        )

    def replaces(self, other: "Ticket") -> bool:
        return (self.asked_ms, self.node) > (other.asked_ms, other.node)

    def without_table(self) -> "Ticket":
        return replace(self, table=None, last_table=self.table.id) if self.table else self

    def in_place_of(self, stored: bytes) -> Swap:
        # One who waits at a table may soon be back, which a pass has to know.
        queue = self.criteria.queue if self.criteria and (self.came_ms or not self.table) else ""
        keep_ms = (
            LONGEST_TICKET_MS if not self.criteria and (self.left or self.no_shows) else TICKET_MS
        )
        return Swap(self.player, stored, _encode(self), queue, self.since_ms, keep_ms)


_encode = msgpack.Encoder().encode
read_ticket = msgpack.Decoder(Ticket).decode
