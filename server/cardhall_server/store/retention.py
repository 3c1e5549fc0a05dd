"""The interface by which the archiver and the eraser work on stored rooms, whoever owns them."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import NamedTuple, Protocol

# A closed room waits so long for the archive, if its retention is shorter.
UNARCHIVED_SECONDS = 30 * 24 * 3600
# A closed room's steps stay so long after it is archived, for members who resume.
ARCHIVED_STEPS_SECONDS = 5 * 60


class Entry(NamedTuple):
    """An ending's entry in a room's history. Its `id` is the store's own."""

    id: bytes
    data: bytes


class Unarchived(NamedTuple):
    """A room at one moment, with its oldest entries. All before those is archived or lost."""

    code: str
    epoch: int
    seq: int
    checkpoint: bytes
    checkpoint_seq: int
    archived_round: int
    archived_seq: int
    retired: bool
    entries: list[Entry]


class Archived(NamedTuple):
    """The database has all of `room.entries`, which reach to this round and step.

    With `whole`, the room is retired and the database has all there is of it. If the room has
    more, it waits from `since_ms`.
    """

    room: Unarchived
    round: int
    seq: int
    since_ms: int
    whole: bool


class Retention(Protocol):
    """What a store keeps of each room, and for how long. Any number of nodes may work on one."""

    def await_archive(self, awaits: bool) -> None:
        """Whether a room that this node retires is kept until it is archived."""

    def codes(self) -> AsyncIterator[list[str]]:
        """Of all rooms, open or closed, a few at a time. Some may come twice."""

    async def read(self, codes: Sequence[str], most_entries: int) -> list[Unarchived]:
        """A room that is gone is left out, and leaves the outbox."""

    async def steps(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[bytes]]:
        """As `Journal.read`, for many."""

    async def drop(self, rooms: Sequence[Archived], steps_kept: int) -> None:
        """Forget what is archived, but for the latest steps and those after the checkpoint.

        A room leaves the outbox once it has nothing else. One that has a new epoch, or other
        entries than were read, is left as it is.
        """

    async def prolong(self, code: str) -> None:
        """If the room has closed, its time to wait for the archive begins again."""

    async def sweep(self, codes: Sequence[str]) -> int:
        """Put in the outbox those that were stored with no archive. Gives how many."""

    async def rewrite(self, code: str, new: Mapping[bytes, bytes], drop_creation_key: bool) -> None:
        """Replace each of the room's steps, entries and checkpoint that is a key of `new`."""
