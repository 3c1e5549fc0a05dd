"""Finds the room that ends its owner's process, so that it is not handed on for ever.

A node that dies can't say why, and all its rooms look alike. So a room that has changed hands twice
with no move in between does everything first in a fork of its new owner. That only delays an
innocent room, however often its owners are killed.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple, Protocol

from cardhall_protocol.errors import unavailable
from cardhall_server.runtime.client import Request
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.dry_run import survived
from cardhall_server.runtime.reply_deadlines import ReplyDeadlines
from cardhall_server.runtime.subscribers import Subscribers
from cardhall_server.telemetry.logs import log_fault

SUSPECT_TAKEOVERS = 2
_REMEMBERED_MS = 3600 * 1000
# A fork stops the node for some milliseconds, so one serves the actions of many rooms.
_ACTIONS_IN_A_FORK = 256
_REST_SECONDS = 0.02


class EndsTheProcess(Exception):
    """In a fork, a game's code exited, crashed, hung or took too much memory."""


class Suspect(Protocol):
    """What the quarantine needs of a `LocalRoom`."""

    code: str
    takeovers: int  # since its last move
    is_suspect: bool  # so it sends each action through `try_first`
    fault: type[BaseException] | None  # what it has failed with
    subscribers: Subscribers

    @property
    def is_here(self) -> bool:
        """Whether this node still runs it."""

    def fail(self, error: BaseException, *requests: Request) -> None:
        """Close the room, and refuse the requests."""


class _DryRun(NamedTuple):
    """What to do in the fork, and whom to tell whether the fork survived that."""

    code: str
    rehearse: Callable[[], object]
    conclude: Callable[[bool], None]


class Quarantine:
    """Counts each room's takeovers in the store, and tries what suspect rooms are about to do."""

    def __init__(self, context: NodeContext) -> None:
        self._context = context
        self._deadlines = ReplyDeadlines()
        self._dry_runs: deque[_DryRun] = deque()
        self._running: asyncio.Task[None] | None = None

    async def count_takeover(self, code: str) -> int:
        """Gives how many the room has had since its last move. Call it before any game's code."""
        if not self._context.watchdog.running:
            return 0  # a simulated node has no process of its own
        metadata = self._context.store.metadata
        takeovers = int(await metadata.bookmarked(_bookmark(code)) or 0) + 1
        await metadata.bookmark(_bookmark(code), str(takeovers), _REMEMBERED_MS)
        return takeovers

    def forget_takeovers(self, code: str) -> None:
        self._context.spawn(self._context.store.metadata.bookmark(_bookmark(code), "", 0))

    def try_first(self, room: Suspect, action: Callable[[], None], *requests: Request) -> None:
        """Run the room's action if a fork survives it, and else close the room."""

        def rehearse() -> None:
            if room.is_here:
                room.subscribers.hold()
                action()
                if room.fault is MemoryError:
                    raise MemoryError  # only the fork has a limit

        def conclude(has_survived: bool) -> None:
            # While any of its actions waits, a later one must not overtake that.
            waits = any(dry_run.code == room.code for dry_run in self._dry_runs)
            room.is_suspect = room.takeovers >= SUSPECT_TAKEOVERS or waits
            if not room.is_here:
                for request in requests:
                    request.refuse(unavailable())
            elif has_survived:
                action()
            else:
                room.fail(EndsTheProcess(), *requests)

        for request in requests:
            self._deadlines.watch(request)
        self._add(room.code, rehearse, conclude)

    async def survives(self, code: str, rehearse: Callable[[], object]) -> bool:
        outcomes: asyncio.Queue[bool] = asyncio.Queue()
        self._add(code, rehearse, outcomes.put_nowait)
        return await outcomes.get()

    def _add(
        self, code: str, rehearse: Callable[[], object], conclude: Callable[[bool], None]
    ) -> None:
        """Dry runs conclude in the order in which they were added."""
        self._dry_runs.append(_DryRun(code, rehearse, conclude))
        self._running = self._running or self._context.spawn(self._run(), vital=True)

    async def _run(self) -> None:
        dry_runs, doubted = self._dry_runs, None
        while dry_runs:
            batch = [*islice(dry_runs, _ACTIONS_IN_A_FORK)]
            try:
                passed = await survived([dry_run.rehearse for dry_run in batch])
            except OSError as error:
                log_fault("fork_failed", error)
                passed = len(batch)
            for _ in range(passed):
                dry_runs.popleft().conclude(True)
                await asyncio.sleep(0)
            if passed < len(batch):
                # A fork may also be killed from outside, so it has to end twice at the same action.
                if dry_runs[0] is doubted:
                    dry_runs.popleft().conclude(False)
                else:
                    doubted = dry_runs[0]
            await asyncio.sleep(_REST_SECONDS)
        self._running = None


def _bookmark(code: str) -> str:
    return f"takeovers:{code}"
