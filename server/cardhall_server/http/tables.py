"""What the older routes share: their requests need name neither the table nor the prompt."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from cardhall_engine.cards import Card
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.hall.client import Door
from cardhall_server.hall.codes import read_code
from cardhall_server.hall.errands import Call, Report
from cardhall_server.http.fields import bad
from cardhall_server.http.visit import Visit, insist
from cardhall_server.room.founding import Charter

_CARD = re.compile(r"\b([A2-9TJQK][SHDC]|[BR]J)\b")


async def sign_in(visit: Visit, name: str, token: str) -> None:
    """As the token's player, or the cookie's; or else, or under another name, as a new guest."""
    if visit.recognise(token):
        by_cookie = not (token or visit.bearer)
        if not by_cookie or " ".join(name.split()) in ("", visit.name):
            return
        if seats := await visit.desk.seats_of(visit.player):
            # The new cookie would overwrite the only key to that seat.
            raise Refused(
                Code.FORBIDDEN,
                f"This cookie is {visit.name}'s, who has a seat in {seats[0].code}. "
                "Give each player a cookie jar of its own, or POST /room/leave first.",
                reason="cookie_in_use",
            )
    visit.become(visit.desk.admit(visit.address, name))


async def sit(visit: Visit, join: commands.Join, charter: Charter | None = None) -> Report:
    desk = visit.desk
    # Whatever comes of it, the caller may have a seat.
    visit.sets_cookie = True
    if join.room:
        find_door = partial(desk.door_to_join, visit, join)
    else:
        find_door = partial(desk.match, visit, join, charter)
    report = await visit.ask_at(find_door, Call(deed=join))
    await bookmark(visit, _of_player(visit), report.snapshot.room)
    return report


async def find_table(visit: Visit, room: str, suits: Callable[[str], bool]) -> Report | None:
    """The named table; else the caller's latest; else its only one; else one that has closed.

    Where the caller sits at a game that `suits` the route, its other tables don't count.
    """
    if room:
        return await visit.ask(read_code(room), Call())
    seats = [at.code for at in await visit.desk.seats_of(visit.player) if suits(at.game)]
    latest = await latest_table(visit)
    if seats and latest not in seats:
        latest = only_one(seats)
        await bookmark(visit, _of_player(visit), latest)
    return await call_if_there(visit, latest)


async def latest_table(visit: Visit) -> str | None:
    return await visit.world.store.directory.bookmarked(_of_player(visit))


def only_one(seats: list[str]) -> str:
    if len(seats) > 1:
        raise bad(f"You sit at several tables. Name one as `room`: {', '.join(seats)}.")
    return seats[0]


async def call_if_there(visit: Visit, code: str | None) -> Report | None:
    async def door() -> Door:
        # Not by the desk: a bookmark that has outlived its room is no guess at a code.
        if found := await visit.desk.relay.door(visit, code or ""):
            return found
        raise LookupError

    try:
        return await visit.ask_at(door, Call()) if code else None
    except LookupError:
        return None


def seated(report: Report | None, how_to_join: str) -> Report:
    if report is None or report.snapshot.seat is None:
        raise Refused(Code.NOT_SEATED, f"You have no seat. {how_to_join} first.")
    return report


async def answer(
    visit: Visit,
    table: Report,
    prompt: int | None,
    move: dict[str, Any],
    spell: Callable[[Card], str],
) -> Report:
    """Answer the named prompt, or else the open one. A refusal names cards as `spell` does."""
    snapshot = table.snapshot
    open_prompt = snapshot.prompt["prompt"] if snapshot.prompt else 0
    number = open_prompt if prompt is None else prompt
    try:
        # Also with no prompt open, as any move ends autoplay.
        deed = commands.Move(room=snapshot.room, prompt=number, move=move)
        return await visit.ask(snapshot.room, Call(deed=deed))
    except Refused as refusal:
        message = str(refusal)
        if refusal.code == Code.STALE_PROMPT and prompt is None:
            playing = snapshot.status == "playing" and not snapshot.closed
            objects = move["t"] in ("object", "accept")
            late = "No play is waiting for your answer." if objects else "Not your turn."
            message = late if playing else "No round is being played."
        elif refusal.code == Code.ILLEGAL_MOVE:
            message = _CARD.sub(lambda card: spell(card.group()), message)
        raise Refused(refusal.code, message, refusal.reason, refusal.retry_after_ms) from None


async def bookmark(visit: Visit, name: str, code: str) -> None:
    settings = visit.world.settings
    keep_ms = round((settings.idle_seconds + settings.retention_hours * 3600) * 1000)
    await insist(partial(visit.world.store.directory.bookmark, name, code, keep_ms))


def _of_player(visit: Visit) -> str:
    return f"player/{visit.player}"
