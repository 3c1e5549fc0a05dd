"""What a server takes from outside itself, in one place, so that a test can stand in for it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import Any, TypeVar

from cardhall_server.settings import Settings
from cardhall_server.store.base import Store

T = TypeVar("T")


def _unix_ms() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True, slots=True)
class World:
    settings: Settings
    store: Store
    now_ms: Callable[[], int] = _unix_ms
    random: Random = field(default_factory=SystemRandom)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run `work` until it ends or the server stops."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task
