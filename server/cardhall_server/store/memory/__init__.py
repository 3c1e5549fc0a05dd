"""A store that lasts as long as its process."""

from collections.abc import Callable

from cardhall_server.store.base import Store
from cardhall_server.store.memory.broker import MemoryBroker
from cardhall_server.store.memory.directory import MemoryDirectory
from cardhall_server.store.memory.journal import MemoryJournal
from cardhall_server.store.memory.tickets import MemoryTickets


def memory_store(history_steps: int, retention_seconds: float, now_ms: Callable[[], int]) -> Store:
    async def close() -> None:
        pass

    journal = MemoryJournal(history_steps, retention_seconds, now_ms)
    tickets = MemoryTickets(now_ms)
    return Store(journal, MemoryDirectory(now_ms), MemoryBroker(now_ms), tickets, close)
