"""From an admin's request that succeeded to its entry in the log of actions."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.fields import Fields
from cardhall_server.moderation.actions import AdminAction
from cardhall_server.moderation.report_command import read_reason
from cardhall_server.player_ids import public_id
from cardhall_server.room.codes import read_code

# The log has a field as its route read it, and not as it was typed.
_READERS: dict[str, Callable[[Any], str]] = {
    "room": read_code,
    "node": str.lower,
    "id": str.lower,
    "player": public_id,
    "reason": read_reason,
    "shorten": lambda _: "true",
    "hours": lambda hours: str(hours).removesuffix(".0"),
}


async def log_action(caller: HttpCaller, action: str, in_path: list[str], asked: Fields) -> None:
    """Its target is the last thing that its path names."""
    if caller.node.database is None:
        return
    given = {
        name: _READERS.get(name, str)(value)
        for name, value in structs.asdict(asked).items()
        if value is not None and value is not False
    }
    target = given.pop(in_path[-1], "")
    detail = ", ".join(f"{name}: {value}" for name, value in given.items())
    await caller.node.actions.add(AdminAction(caller.context.now_ms(), action, target, detail))
