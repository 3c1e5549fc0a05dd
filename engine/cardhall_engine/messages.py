"""What a game is told and what it tells: moves, events and prompts.

One class is at once the journal's record, the message on the wire and the client's type.
"""

from typing import Any

from msgspec import Struct, structs

from cardhall_engine.cards import read_card

Seat = int


class Move(Struct, tag_field="t", omit_defaults=True):
    """A seat's answer to a prompt. A field named `card` or `cards` is read as people type cards."""

    def __post_init__(self: Any) -> None:
        if "card" in self.__struct_fields__ and self.card is not None:
            self.card = read_card(self.card)
        if "cards" in self.__struct_fields__ and self.cards is not None:
            self.cards = tuple(map(read_card, self.cards))

    def fingerprint(self) -> str:
        """Equal for the same move, in whatever order it names its cards."""
        tag = str(self.__struct_config__.tag)
        if not self.__struct_fields__:
            return tag
        fields = [sorted(f) if type(f) is tuple else f for f in structs.astuple(self)]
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
    """The seat is to play, on the turn clock."""


class ObjectNow(Prompt, tag="object_now", kw_only=True):
    """The seats may object to another's play, on the objection clock."""


class Pass(Move, tag="pass"):
    pass


class Passed(Event, tag="passed"):
    seat: Seat
