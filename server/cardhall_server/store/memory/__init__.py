"""The store of a single server: in memory, with a copy in a file if it has to last."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cardhall_server.store.base import Store
from cardhall_server.store.memory.broker import MemoryBroker
from cardhall_server.store.memory.directory import MemoryDirectory
from cardhall_server.store.memory.durable import Durable
from cardhall_server.store.memory.file import NoFile, StoreFile
from cardhall_server.store.memory.journal import MemoryJournal
from cardhall_server.store.memory.metadata import MemoryMetadata
from cardhall_server.store.memory.tickets import MemoryTickets


def memory_store(
    history_steps: int,
    retention_seconds: float,
    now_ms: Callable[[], int],
    path: Path | None = None,
) -> Store:
    file = StoreFile(path) if path else NoFile()
    journal = MemoryJournal(history_steps, retention_seconds, now_ms, file)
    directory, tickets = MemoryDirectory(now_ms, file), MemoryTickets(now_ms, file)
    metadata = MemoryMetadata(now_ms, file)
    if isinstance(file, NoFile):
        return Store(journal, directory, MemoryBroker(now_ms), tickets, metadata)

    def load() -> None:
        for part in (journal, directory, tickets, metadata):
            part.load(file)

    def compact() -> None:
        journal.rooms.compact()
        tickets.expire()  # or a deleted player's would stay in the file until the next search

    async def open() -> None:
        file.open(load, compact)

    async def close() -> None:
        journal.rooms.compact(everything=True)
        await file.close()

    # The broker keeps nothing in the file. But a node that can't commit must lose its lease.
    parts: list[Any] = [
        Durable(journal, file, backlog=Durable(journal.backlog, file)),
        *(Durable(part, file) for part in (directory, MemoryBroker(now_ms), tickets, metadata)),
    ]
    return Store(parts[0], parts[1], parts[2], parts[3], parts[4], close, open)
