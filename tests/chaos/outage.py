"""What must hold while the database is away, and when it is back."""

import asyncio
from collections import Counter

from chaos.recovery import left_behind


async def sit_out(outage, seconds, players, backlog):
    """The database is away within `outage`, which lasts until each check is decided.

    So a table that goes on, or a seeker that is seated, has certainly not waited for it.
    """
    async with outage:
        await asyncio.sleep(seconds)
        waiting, shown = await asyncio.gather(left_behind(players), backlog.shows())
    return Counter(
        waited_for_database=len(waiting),
        backlog_hidden=int(not shown),
        backlog_stuck=int(not await backlog.catches_up()),
    )
