"""A game that loops, among the tables that play on."""

import asyncio
import json
import os
import random
from contextlib import suppress

from cardhall_client import Prompt, Refused, RoomClosed, connect
from support import rogue
from support.processes import CARDHALL
from support.waiting import PATIENCE_SECONDS


def server_with_the_game(processes, *flags):
    path = os.pathsep.join(filter(None, [rogue.FOLDER, os.environ.get("PYTHONPATH")]))
    program = ["env", f"PYTHONPATH={path}", *CARDHALL]
    games = "--game", "support.rogue:GAME", "--game", "support.jumble:GAME"
    return processes.server(*games, *flags, program=program)


def is_expected(line):
    """Whether a node logged this for cutting the game off."""
    record = json.loads(line)
    return (record.get("game"), record.get("error")) == ("rogue", "CutOff")


async def play_a_game_that_loops(url):
    """Until its room has closed for that."""
    options = {"seats": 2, "bot_seconds": 0, "vice": random.choice(["loop", "catch", "sleep"])}
    options["at"] = random.choice(["decide", "evolve", "prompts", "view"])
    async with asyncio.timeout(PATIENCE_SECONDS), connect(url, name="Loop") as client:
        room = await client.join(await client.create("rogue", options))
        await room.fill_with_bots()
        await room.ready()
        async for event in room:
            if isinstance(event, Prompt):
                with suppress(Refused):
                    await room.move(event, event.default)
            elif isinstance(event, RoomClosed) and event.reason == "failed":
                return
    raise AssertionError("The room of a game that loops did not close as failed.")
