"""The signing key, bookmarks and the copy of the sanctions, in memory."""

import heapq
from collections.abc import Callable

from cardhall_server.store.memory.file import File, StoreFile

# The kinds of entry in the file.
_KEY, _BOOKMARK, _SANCTIONS = "signing key", "bookmark", "sanctions"


class MemoryMetadata:
    """The `Metadata` of a server without Redis, and of the simulation."""

    def __init__(self, now_ms: Callable[[], int], file: File) -> None:
        self._now_ms, self._file = now_ms, file
        self._signing_key = b""
        self._bookmarks: dict[str, tuple[str, int]] = {}
        self._expiries: list[tuple[int, str]] = []  # a heap: when to look at each bookmark again
        self._sanctions = 0, b""

    def load(self, file: StoreFile) -> None:
        self._signing_key = b"".join(key for *_, key in file.entries(_KEY, bytes))
        stored = file.entries(_BOOKMARK, tuple[str, int])
        self._bookmarks = {name.decode(): bookmark for name, _, bookmark in stored}
        self._expiries = sorted((ms, name) for name, (_, ms) in self._bookmarks.items())
        self._expire_bookmarks()
        copies = [copy for *_, copy in file.entries(_SANCTIONS, tuple[int, bytes])]
        self._sanctions = max(copies, default=(0, b""))

    async def signing_key(self, offered: bytes) -> bytes:
        if not self._signing_key:
            self._signing_key = offered
            self._file.put(_KEY, b"", offered)
        return self._signing_key

    async def bookmark(self, name: str, value: str, keep_ms: int) -> None:
        self._expire_bookmarks()
        if not keep_ms:
            return self._remove_bookmark(name)
        bookmark = value, self._now_ms() + keep_ms
        self._file.put(_BOOKMARK, name.encode(), bookmark)
        if name not in self._bookmarks:
            heapq.heappush(self._expiries, (bookmark[1], name))
        self._bookmarks[name] = bookmark
        return None

    async def bookmarked(self, name: str) -> str | None:
        value, until_ms = self._bookmarks.get(name, (None, 0))
        return value if until_ms > self._now_ms() else None

    async def put_sanctions(self, number: int, data: bytes) -> None:
        self._sanctions = number, data
        self._file.put(_SANCTIONS, b"", self._sanctions)

    async def sanctions(self, known: int) -> tuple[int, bytes]:
        number, data = self._sanctions
        return number, data if number > known else b""

    def _expire_bookmarks(self) -> None:
        now_ms = self._now_ms()
        while self._expiries and self._expiries[0][0] <= now_ms:
            _, name = heapq.heappop(self._expiries)
            _, until_ms = self._bookmarks.get(name, (None, 0))
            if until_ms > now_ms:
                heapq.heappush(self._expiries, (until_ms, name))
            else:
                self._remove_bookmark(name)

    def _remove_bookmark(self, name: str) -> None:
        if self._bookmarks.pop(name, None):
            self._file.delete(_BOOKMARK, name.encode())
