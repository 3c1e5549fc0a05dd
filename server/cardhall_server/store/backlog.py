"""The part of a journal that waits for the archive: which rooms, and what each has to give."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple, Protocol

# A closed room waits so long for the archive, if its retention is shorter.
UNARCHIVED_SECONDS = 30 * 24 * 3600
# A closed room's steps stay so long after it is archived, for members who resume.
ARCHIVED_STEPS_SECONDS = 5 * 60


class Waiting(NamedTuple):
    """The rooms whose turn has come, the oldest first; how many wait in all; and since when."""

    codes: list[str]
    rooms: int
    since_ms: int | None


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


class Backlog(Protocol):
    """The rooms that wait for the archive. Any number of nodes may work on one at once."""

    async def open(self) -> None:
        """Check that the store allows all this. From now on, a room that is retired waits too."""

    def await_archive(self, awaits: bool) -> None:
        """Whether a room that is retired waits from now on. For a node with no database."""

    async def waiting(self, partitions: Sequence[int], now_ms: int, most: int) -> Waiting:
        """At `most` so many codes from each partition."""

    async def read(self, codes: Sequence[str], most_entries: int) -> list[Unarchived]:
        """A room that is gone is left out, and waits no more."""

    async def steps(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[bytes]]:
        """As `Journal.read`, for many."""

    async def drop(self, rooms: Sequence[Archived], steps_kept: int) -> None:
        """Forget what is archived, but for the latest steps and those after the checkpoint.

        A room waits no more once it has nothing else. One that has a new epoch, or other entries
        than were read, is left as it is.
        """

    async def postpone(self, code: str, until_ms: int) -> None:
        """Let the other rooms go first. If it has closed, its time to wait begins again."""

    def sweep(self) -> AsyncIterator[int]:
        """Make the rooms wait that were stored with no archive. Gives how many, a few at a time."""
