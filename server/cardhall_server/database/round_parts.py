"""A round as the database keeps it: in compressed parts. This is part of the stored format."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack
from zstandard import (
    COMPRESSOBJ_FLUSH_BLOCK,
    ZstdCompressor,
    ZstdDecompressor,
    decompress,
    frame_content_size,
)

# Most rounds are one part. These bound the work on a longer one that is done at a stretch.
PART_STEPS, PART_BYTES = 500, 512 * 1024

_split = msgpack.Decoder(list[Raw]).decode


class RoomId(NamedTuple):
    """One room for good, which its code alone is not."""

    room: str
    opened_ms: int


class Part(Struct, kw_only=True):
    """A stretch of a round's steps, as the journal had them. The first ones may have been lost.

    A round's first part has its `entry` in the room's history, and so has the first of those
    that lead on to a forfeit. `entry` and `steps` are the two halves of one Zstandard frame: the
    deal is stored once, and a list of rounds need not read their steps.
    """

    room: str
    opened_ms: int
    round: int
    first_seq: int
    last_seq: int
    epoch: int
    match_started_ms: int
    ended_ms: int
    entry: bytes | None = None
    steps: bytes = b""

    @property
    def size(self) -> int:
        """In bytes, once it is unpacked."""
        return frame_content_size(self.entry or self.steps)

    def pack(self, entry: bytes, steps: Sequence[bytes], compressor: ZstdCompressor) -> None:
        listed = msgpack.encode([*map(Raw, steps)])
        frame = compressor.compressobj(len(entry) + len(listed))
        self.entry = frame.compress(entry) + frame.flush(COMPRESSOBJ_FLUSH_BLOCK) if entry else None
        self.steps = frame.compress(listed) + frame.flush()

    def unpack(self) -> tuple[bytes, list[bytes]]:
        entry = unpack_entry(self.entry) if self.entry else b""
        whole = decompress((self.entry or b"") + self.steps)
        return entry, [*map(bytes, _split(whole[len(entry) :]))]


def unpack_entry(entry: bytes) -> bytes:
    return ZstdDecompressor().decompressobj().decompress(entry)
