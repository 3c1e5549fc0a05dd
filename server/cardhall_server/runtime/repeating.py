"""The loop of a task that works in the background, and its wait for work."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cardhall_server.store.base import StoreError
from cardhall_server.telemetry.logs import log, log_fault

_RETRY_SECONDS = 0.5


async def repeat(
    turn: Callable[[], Awaitable[object]], failure_event: str, rest_seconds: float = 0
) -> None:
    """For ever, resting before each turn. Of a run of failures, only the first is logged."""
    failing = False
    while True:
        await asyncio.sleep(rest_seconds)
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


async def wait_and_clear(event: asyncio.Event, seconds: float) -> None:
    """Until the event is set, but no longer than `seconds`."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
