"""The view, events and prompts of every game that is written as a script."""

from cardhall_client.decoding import ScriptOffer as Offer
from cardhall_engine.messages import Shuffled
from cardhall_engine.script.blanks import CardsBlank, Form, GroupsBlank, NumberBlank
from cardhall_engine.script.events import (
    Chose,
    FactsShown,
    Moved,
    PileChanged,
    PileView,
    Rested,
    Said,
    Seen,
    Told,
    View,
)
from cardhall_engine.script.prompts import ObjectNow, YourTurn

__all__ = [
    "CardsBlank",
    "Chose",
    "FactsShown",
    "Form",
    "GroupsBlank",
    "Moved",
    "NumberBlank",
    "ObjectNow",
    "Offer",
    "PileChanged",
    "PileView",
    "Rested",
    "Said",
    "Seen",
    "Shuffled",
    "Told",
    "View",
    "YourTurn",
]
