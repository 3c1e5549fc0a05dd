"""The options that every table has."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


def _seconds(description: str) -> Meta:
    return Meta(ge=0, le=86_400, description=description)


class Options(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """The settings of a table that every game has, such as its seats and clocks.

    A game subclasses this to bound `seats`, to add its own options and to choose its cards.
    """

    seats: Annotated[int, Meta(ge=1, le=16, description="Players at the table")] = 4
    turn_seconds: Annotated[float, _seconds("Seconds for a turn; 0 for no clock")] = 20.0
    object_seconds: Annotated[float, _seconds("Seconds to object; 0 for no clock")] = 10.0
    ready_seconds: Annotated[float, _seconds("Seconds to get ready; 0 for no clock")] = 60.0
    bot_seconds: Annotated[float, _seconds("Seconds that a bot thinks, roughly")] = 1.0
    rounds: Annotated[int, Meta(ge=0, le=1_000_000, description="Rounds; 0 for no end")] = 0
    on_leave: Annotated[
        Literal["end", "bot"], Meta(description="Leaving ends the round, or a bot plays on")
    ] = "end"
    reveal: Annotated[bool, Meta(description="Show the hands and the shuffle afterwards")] = True

    @property
    def deck_size(self) -> int:
        return 52

    @property
    def cards_dealt(self) -> int:
        return self.deck_size
