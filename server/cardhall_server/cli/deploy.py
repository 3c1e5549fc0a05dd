"""`cardhall check GAME --redis URL`: which open rooms a deploy would break. It only reads."""

import asyncio
import re
import sys
from collections.abc import Collection

from msgspec import DecodeError

from cardhall_engine.limits import CutOff
from cardhall_engine.messages import Offer
from cardhall_engine.registry import BadGame, game_from, load_installed
from cardhall_server.room import serialization, views
from cardhall_server.room.summary import summary_of
from cardhall_server.runtime.watchdog import Watchdog
from cardhall_server.store.base import PARTITIONS, StoreError
from cardhall_server.store.redis import redis_store
from cardhall_server.store.redis.url import without_secrets

_READS_AT_ONCE = 64


def check_deploy(games: str, url: str) -> int:
    """Load the games as a node would, and try their open rooms. Gives the exit status."""
    load_installed()
    names = {game_from(text).name for text in re.findall(r"[^,]*[^,\s][^,]*", games)}
    if not names:
        raise BadGame("Name a game, or each version that will be loaded: new:GAME,old:GAME.")
    watchdog = Watchdog()
    watchdog.start()
    try:
        faults, others = asyncio.run(_try_rooms(url, names))
    except StoreError as error:
        print(f"cardhall: Can't read Redis at {without_secrets(url)}: {error}", file=sys.stderr)
        return 2
    finally:
        watchdog.stop()
    broken = {code: fault for code, fault in faults.items() if fault}
    for code, fault in broken.items():
        print(f"{code}: {fault}")
    print(
        f"{len(broken):,} of {len(faults):,} open rooms of {', '.join(sorted(names))} would break."
    )
    if others:
        print(f"Open rooms of other games, which were not checked: {others:,}.")
    return int(bool(broken))


async def _try_rooms(url: str, names: Collection[str]) -> tuple[dict[str, str], int]:
    """The fault of each room of these games ("" for none), and how many other rooms are open."""
    store, faults, others = redis_store(url, history_steps=0, retention_seconds=0), {}, 0
    try:
        codes = sorted(await store.journal.owners(range(PARTITIONS)))
        for start in range(0, len(codes), _READS_AT_ONCE):
            some = codes[start : start + _READS_AT_ONCE]
            found = await asyncio.gather(*map(store.journal.peek, some))
            for code, stored in zip(some, found, strict=True):
                if stored and _game_of(stored[0]) in names:
                    faults[code] = _fault_in(*stored)
                elif stored:
                    others += 1
    finally:
        await store.close()
    return faults, others


def _game_of(checkpoint: bytes) -> str | None:
    try:
        return summary_of(checkpoint, []).game_name
    except DecodeError:
        return None


def _fault_in(checkpoint: bytes, steps: list[bytes]) -> str:
    """An exception's message is left out, as it could name a hidden card."""
    advice = "Give the new rules a new `version`, and keep the old."
    try:
        state = serialization.restore(checkpoint, steps)
        for viewer in state.seats.players():
            serialization.encode(views.snapshot_for(viewer, state))
        wanted = state.round.table.prompts() if state.round.table and state.round.playing else []
    except serialization.MissingGame as missing:
        return f"It is played by {missing}, which would not be loaded. Name that version too."
    except (Exception, CutOff) as error:
        return f"Its journal no longer folds ({type(error).__name__}). {advice}"
    asked = {seat for prompt in wanted if not isinstance(prompt, Offer) for seat in prompt.to}
    if not state.closed and asked != state.round.prompts.keys():
        return f"Its journal folds to a table that waits for other seats. {advice}"
    return ""
