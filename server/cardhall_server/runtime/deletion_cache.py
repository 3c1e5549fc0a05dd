"""The recent deletions of players as this node knows them, so that a room waits for nothing."""

from collections.abc import Iterable
from hashlib import blake2b

from cardhall_server.room.aliases import Deletion


def digest_of(player: str) -> int:
    return int.from_bytes(blake2b(player.encode(), digest_size=8).digest(), signed=True)


class DeletionCache:
    """Each player's latest, by the digest of the id. `deletion/` keeps them up to date."""

    def __init__(self) -> None:
        self.latest_ms = -1
        self._by_digest: dict[int, Deletion] = {}

    def add(self, digest: int, deletion: Deletion) -> bool:
        """Whether it is new."""
        known = self._by_digest.get(digest)
        if known == deletion or (known and known.deleted_ms > deletion.deleted_ms):
            return False
        self._by_digest[digest] = deletion
        self.latest_ms = max(self.latest_ms, deletion.deleted_ms)
        return True

    def remove_before(self, before_ms: int) -> None:
        """In the order in which they came, which is about that of their times."""
        known = self._by_digest
        while known and known[digest := next(iter(known))].deleted_ms < before_ms:
            del known[digest]

    def among(self, players: Iterable[str]) -> dict[str, Deletion]:
        found = ((player, self._by_digest.get(digest_of(player))) for player in players)
        return {player: deletion for player, deletion in found if deletion}
