"""Every setting of a server. The flags of `cardhall serve` are made from this class."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Annotated, Any

from typer import Option


class Transport(StrEnum):
    TUNED = auto()
    PLAIN = auto()


def _number(help: str, min: float = 1, max: float = 10**6) -> Any:
    return Option(help=help, min=min, max=max, metavar="N")


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: Annotated[
        str, Option(help="The address to listen on; 0.0.0.0 for all.", metavar="ADDRESS")
    ] = "127.0.0.1"
    port: Annotated[int, _number("The port; 0 picks a free one.", min=0, max=65535)] = 8000
    redis: Annotated[
        str | None,
        Option(
            help="Journal games in this Redis, so that they outlive the process.", metavar="URL"
        ),
    ] = None
    dev: Annotated[
        bool, Option("--dev", help="Take stacked deals, and lift rate limits and quotas.")
    ] = False
    transport: Annotated[
        Transport, Option(help="plain is standard ASGI, and costs more CPU.", case_sensitive=False)
    ] = Transport.TUNED

    retention_hours: Annotated[float, _number("How long a closed room is stored.", min=0)] = 24
    history_steps: Annotated[int, _number("The latest steps stored of a room.", min=1000)] = 10_000
    commit_window_ms: Annotated[
        float, _number("The least time between two commits to Redis.", min=0, max=100)
    ] = 5

    idle_seconds: Annotated[
        float, _number("A room closes after this long with no player connected.", min=0.1)
    ] = 600
    hello_seconds: Annotated[float, _number("A new socket's time to say hello.", min=0.1)] = 60
    messages_per_second: Annotated[int, _number("From one socket; bursts may be double.")] = 100
    rooms_per_player: Annotated[int, _number("Rooms that a player is in or has just made.")] = 20
    spectators: Annotated[int, _number("Spectators in one room.", min=0)] = 100
    name_length: Annotated[int, _number("Characters in a name.", max=1000)] = 40
    chat_length: Annotated[int, _number("Characters in a chat message.")] = 500
    send_queue_kib: Annotated[int, _number("Unread output at which a socket is closed.")] = 1024
