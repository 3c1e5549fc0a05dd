"""Takes a note on an unseen card at its word, where that word is a rank or a suit.

The rules would teach the same, but only by refusing a guess for each face in turn.
"""

from collections.abc import Mapping

from cardhall_engine.script.bots.knowledge import Knowledge
from cardhall_engine.script.bots.tracing import Bans
from cardhall_engine.script.cards import Card
from cardhall_engine.script.events import PileChanged


def bans_from_notes(knowledge: Knowledge, faces: Mapping[str, Card]) -> Bans:
    words = {word for card in faces.values() for word in (card.rank, card.suit)}
    bans: Bans = {}
    for number, step in enumerate(knowledge.steps):
        for nth, event in enumerate(step.events):
            if isinstance(event, PileChanged) and not event.pile.face_up:
                for place, note in enumerate(event.pile.notes):
                    if said := words.intersection(note.split()):
                        unlike = (n for n, card in faces.items() if said - {card.rank, card.suit})
                        bans[number, nth, place] = frozenset(unlike)
    return bans
