"""The loop of a task that works in the background."""

import asyncio
from collections.abc import Awaitable, Callable

from cardhall_server.store.base import StoreError
from cardhall_server.telemetry.logs import log, log_fault

_RETRY_SECONDS = 0.5


async def repeat(turn: Callable[[], Awaitable[None]], failure_event: str) -> None:
    """For ever. Of a run of failures, only the first is logged."""
    failing = False
    while True:
        try:
            await turn()
            failing = False
        except Exception as error:
            if not failing and isinstance(error, StoreError):
                log.warning(failure_event, extra={"why": str(error)})
            elif not failing:
                log_fault(failure_event, error)
            failing = True
            await asyncio.sleep(_RETRY_SECONDS)
