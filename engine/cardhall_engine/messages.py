"""The base classes for a game's moves, events and prompts, and those that games share.

One class is at once the journal's record, the message on the wire and the client's type.
"""

from functools import cache
from typing import Any

from msgspec import Struct, structs

from cardhall_engine.cards import read_card

Seat = int


@cache
def tag_of(kind: type[Struct]) -> str:
    """The `t` of a kind of move or event."""
    return str(kind.__struct_config__.tag)


class Move(Struct, tag_field="t", omit_defaults=True):
    """A seat's answer to a prompt. A field named `card` or `cards` is read as people type cards."""

    def __post_init__(self: Any) -> None:
        if "card" in self.__struct_fields__ and self.card is not None:
            self.card = read_card(self.card)
        if "cards" in self.__struct_fields__ and self.cards is not None:
            self.cards = tuple(map(read_card, self.cards))

    def fingerprint(self) -> str:
        """A key that is equal for the same move, in whatever order it names its cards."""
        tag = tag_of(type(self))
        if not self.__struct_fields__:
            return tag
        values = structs.astuple(self)
        try:
            fields = [sorted(f) if type(f) is tuple else f for f in values]
        except TypeError:
            # Only for items with no order, such as structs: stored fingerprints have the other.
            fields = [sorted(f, key=repr) if type(f) is tuple else f for f in values]
        return f"{tag}{fields}"


class Event(Struct, tag_field="t", omit_defaults=True):
    """Something that happened at the table. It is public, but for fields marked `SeenBy`."""


class Prompt(Event, kw_only=True, omit_defaults=False):
    """A question for the seats in `to`, and seen by them alone.

    The game fills in what is asked. The room adds the number and the clock.
    """

    to: tuple[Seat, ...]
    moves: tuple[str, ...]
    default: Any
    prompt: int = 0
    deadline_ms: int | None = None
    timeout_ms: int | None = None


class YourTurn(Prompt, tag="your_turn", kw_only=True):
    """A prompt that asks a seat to take its turn, within `turn_seconds`."""


class ObjectNow(Prompt, tag="object_now", kw_only=True):
    """A prompt that lets seats object to another seat's play, within `object_seconds`."""


class Pass(Move, tag="pass"):
    """The move of a seat that chooses not to play or bid."""


class Passed(Event, tag="passed"):
    """The event that a seat passed."""

    seat: Seat
