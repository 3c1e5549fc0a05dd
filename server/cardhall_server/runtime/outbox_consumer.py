"""The loop that takes jobs from the outbox: for the webhook, the recorder and the archiver."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.lease import Lease
from cardhall_server.runtime.repeating import repeat
from cardhall_server.store.base import Job, StoreError, Topic

# A job that raises is kept, as a mended database or a later release may be able to do it.
_RETRY_MS = 10 * 60 * 1000


class OutboxConsumer(ABC):
    """Does the jobs of one topic, each at least once. Any number of nodes may do so at once.

    While the store or the database is away, the jobs wait in their order.
    """

    topic: ClassVar[Topic]
    batch_size: ClassVar[int]
    rest_seconds: ClassVar[float]
    failure_event: ClassVar[str]  # for the log, when the store or the database has gone away
    in_order: ClassVar[bool] = False  # across all partitions

    def __init__(self, context: NodeContext, lease: Lease) -> None:
        self._context, self._lease, self._outbox = context, lease, context.store.outbox

    async def run(self) -> None:
        await repeat(self._turn, self.failure_event)

    async def consume(
        self, until_ms: int | None = None, partitions: Sequence[int] | None = None
    ) -> bool:
        """Do some of the jobs that are due. Gives whether more may be ready."""
        until_ms = self._due_by_ms() if until_ms is None else until_ms
        partitions = self._partitions() if partitions is None else partitions
        size, has_more = self.batch_size, False
        jobs = await self._outbox.due(self.topic, partitions, until_ms, size)
        await self._measure(partitions, self._context.now_ms() - jobs[0].due_ms if jobs else 0)
        if self.in_order:
            del jobs[size:]  # a partition may have more, which are older than the rest of these
        for at in range(0, len(jobs), size):
            has_more |= await self._attempt(jobs[at : at + size])
        return has_more

    async def _turn(self) -> None:
        if not await self.consume():
            await self._rest()

    async def _attempt(self, jobs: list[Job]) -> bool:
        """As `_do`, but a job that raises holds up no other."""
        try:
            return await self._do(jobs)
        except StoreError:
            raise
        except Exception as error:
            if len(jobs) == 1:
                await self._failed(jobs[0], error)
                await self._outbox.postpone(jobs[0], self._context.now_ms() + _RETRY_MS)
                return False
        for job in jobs:
            await self._attempt([job])
        return True

    # For each consumer to define

    @abstractmethod
    def _partitions(self) -> Sequence[int]:
        """Those that this node looks after."""

    @abstractmethod
    async def _do(self, jobs: list[Job]) -> bool:
        """Do a batch, and only then take it out of the outbox. Whether more may be ready."""

    @abstractmethod
    async def _failed(self, job: Job, error: Exception) -> None:
        """Log it. It will be tried again."""

    def _due_by_ms(self) -> int:
        return self._context.now_ms()

    async def _measure(self, partitions: Sequence[int], oldest_ms: int) -> None:  # noqa: B027
        """Set the metrics. The oldest job has been due for `oldest_ms`."""

    async def _rest(self) -> None:
        await asyncio.sleep(self.rest_seconds)
