"""Players on the Python client."""

import asyncio

from cardhall_client import Prompt, RoundOver
from support.waiting import PATIENCE_SECONDS


async def play_defaults(room, on_taken=lambda prompt: None):
    """Play until the room's events end, and give them all."""
    events = []
    async with asyncio.timeout(2 * PATIENCE_SECONDS):
        await room.ready()
        async for event in room:
            events.append(event)
            if isinstance(event, Prompt) and await room.move(event, event.default):
                on_taken(event)
            elif isinstance(event, RoundOver):
                await room.ready()
    return events
