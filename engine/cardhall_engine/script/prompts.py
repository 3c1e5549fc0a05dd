"""The prompts that all scripts share. Each game has subclasses, whose `choices` are its moves."""

from typing import Any

from cardhall_engine import messages
from cardhall_engine.script.blanks import Form


class YourTurn(messages.YourTurn, tag="your_turn", kw_only=True):
    """A turn in a script. The legal moves are in `choices`, or are described by `forms`."""

    choices: list[dict[str, Any]]
    forms: list[Form]


class ObjectNow(messages.ObjectNow, tag="object_now", kw_only=True):
    """A chance in a script to answer first. One of its `choices` is to pass."""

    choices: list[dict[str, Any]]
    forms: list[Form]


class Offer(messages.Offer, tag="offer", kw_only=True):
    """The moves of a script that nobody waits for."""

    choices: list[dict[str, Any]]
    forms: list[Form]
