"""The options that every table has."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(ge=0, le=86_400)]


class Options(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A game subclasses this to bound `seats`, to add its own options and to choose its cards."""

    seats: int = 4
    turn_seconds: Seconds = 20.0
    object_seconds: Seconds = 10.0
    ready_seconds: Seconds = 60.0
    bot_seconds: Seconds = 0.0
    rounds: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    on_leave: Literal["end", "bot"] = "end"
    reveal: bool = True

    @property
    def deck_size(self) -> int:
        return 52

    @property
    def cards_dealt(self) -> int:
        return self.deck_size
