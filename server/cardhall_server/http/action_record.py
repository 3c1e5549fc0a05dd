"""From an admin's request that succeeded to its entry in the record of actions."""

from msgspec import structs

from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.fields import Fields
from cardhall_server.players.moderation.actions import AdminAction
from cardhall_server.room.codes import read_code


async def record_action(caller: HttpCaller, action: str, in_path: list[str], asked: Fields) -> None:
    """Its target is the last thing that its path names."""
    if caller.node.database is None:
        return
    given = {
        name: read_code(value) if name == "room" else _as_text(value)
        for name, value in structs.asdict(asked).items()
        if value is not None
    }
    target = given.pop(in_path[-1], "")
    detail = ", ".join(f"{name}: {value}" for name, value in given.items())
    await caller.node.actions.add(AdminAction(caller.context.now_ms(), action, target, detail))


def _as_text(value: object) -> str:
    return str(value).removesuffix(".0") if type(value) is float else str(value).replace("\0", "")
