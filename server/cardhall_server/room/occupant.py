"""The record of who sits in one seat of a room."""

from msgspec import Struct

from cardhall_engine.game import DEFAULT_LEVEL
from cardhall_server.room import records


class Occupant(Struct):
    """Who sits in a seat."""

    player: str
    name: str
    bot: bool
    ready: bool
    level: str = DEFAULT_LEVEL
    connected: bool = True
    autoplay: bool = False
    left: bool = False
    timeouts: int = 0
    entropy: str = ""
    answered: records.Answered | None = None
    answered_seq: int = 0
    chat_keys: tuple[str, ...] = ()
    drawn: records.Drawn | None = None
    sitting_out: bool = False

    @property
    def human(self) -> bool:
        return not (self.bot or self.left)

    @property
    def can_start(self) -> bool:
        return (self.ready and self.connected) or self.left
