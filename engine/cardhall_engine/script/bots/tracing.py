"""Follows each card of a round through a seat's events, and guesses where those don't say.

It needs no rules. `guessing.py` then has the rules judge the guess.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from random import Random

from cardhall_engine.messages import Seat
from cardhall_engine.script.bots.knowledge import Knowledge
from cardhall_engine.script.events import Moved, PileChanged, PileView, Seen, View

# The faces that can't lie somewhere: at a step, in any place of a pile; or at a step's nth event,
# in one place of the pile that it describes.
Bans = dict[tuple[int, str] | tuple[int, int, int], frozenset[str]]
# Faces that did well in an earlier guess, by the number of their slot.
Likely = dict[int, str]


class Impossible(Exception):
    """This guess contradicts what the seat knows."""


class Slot:
    """A card from a deal or a shuffle to the next shuffle. Its face may never be shown.

    It has the same `number` in every guess. It gets its `likely` face, if nothing is against that.
    """

    __slots__ = ("banned", "face", "likely", "number")

    def __init__(self, face: str | None = None, number: int = -1, likely: str = "") -> None:
        self.face, self.number, self.likely = face, number, likely
        self.banned: frozenset[str] = frozenset()


class Trace:
    """One guess at the way that each card took.

    `laid` has, by step, the slots that came into each pile by a shuffle or from off the table.
    `held` has, by step, the mover's hidden cards.
    `chosen` has, by step, each slot that was taken for a card, with all that might have been.
    `played` has, by step, the slots that left the mover's hidden cards before it next answered.
    `described` has the slots of the pile that a step's nth event describes.
    """

    def __init__(self, knowledge: Knowledge, bans: Bans, likely: Likely, random: Random) -> None:
        self._seat, self._steps, self._random = knowledge.seat, knowledge.steps, random
        self._likely, self._numbers = likely, count()
        hands = View.at_deal(knowledge.seat, knowledge.hand, knowledge.counts).piles
        self._views = {hand.id: hand for hand in hands}
        self._piles = {hand.id: [*map(self._slot, hand.cards)] for hand in hands}
        self.hands = [[*slots] for slots in self._piles.values()]
        self.laid: list[dict[str, list[Slot]]] = []
        self.held: list[list[Slot]] = []
        self.chosen: list[list[tuple[Slot, list[Slot]]]] = []
        self.played: list[list[Slot]] = []
        self.described: dict[tuple[int, int], list[Slot]] = {}
        self._shuffles: list[tuple[list[Slot], list[Slot]]] = []
        # What each seat held at its last answer, and that step.
        self._held: dict[Seat | None, tuple[list[Slot], int]] = {}
        for number, step in enumerate(knowledge.steps):
            for id in self._piles if bans else ():
                for slot in self._piles[id] if (number, id) in bans else ():
                    slot.banned |= bans[number, id]
            self.laid.append({})
            self.played.append([])
            self.chosen.append([])
            self.held.append([] if step.seat is None else [*self._hidden_at(step.seat)])
            self._held[step.seat] = self.held[-1], number
            for nth, event in enumerate(step.events):
                if isinstance(event, Moved):
                    self._move(event)
                elif isinstance(event, PileChanged | Seen) and event.pile:
                    self._describe(event.pile, getattr(event, "shuffled", False))
                    slots = self.described[number, nth] = [*self._piles[event.pile.id]]
                    for place, slot in enumerate(slots if event.pile.notes else ()):
                        slot.banned |= bans.get((number, nth, place), frozenset())
        for before, after in reversed(self._shuffles):
            self._find_all([slot.face for slot in after if slot.face], before)

    def _slot(self, face: str | None = None) -> Slot:
        number = next(self._numbers)
        return Slot(face, number, self._likely.get(number, ""))

    def _hidden_at(self, seat: Seat) -> Iterable[Slot]:
        piles = (id for id, view in self._views.items() if seat in view.seen_by)
        return (slot for id in piles for slot in self._piles[id])

    def _move(self, moved: Moved) -> None:
        source, view = self._piles[moved.source], self._views[moved.source]
        held, step = self._held.get(view.seat, ((), 0))
        for number, face in enumerate(moved.cards or moved.hidden or (None,) * moved.count):
            if not _is_held(view):
                slot = source[moved.at[number] if moved.at else -1]
                _pin(slot, face)
            elif self._seat in view.seen_by:
                slot = next(slot for slot in reversed(source) if slot.face == face)
            elif moved.cards and not _may_name(self._steps[step].public_move, face):
                slot = self._find(face, source)  # the rules took it, perhaps as soon as it came
            else:
                # A seat's move can name only the cards that it had then.
                slot = self._find(face, [s for s in source if s in held], source)
            source.remove(slot)
            self._piles[moved.to].append(slot)
            if slot in held:
                self.played[step].append(slot)

    def _describe(self, view: PileView, shuffled: bool) -> None:
        slots, before = self._piles.setdefault(view.id, []), self._views.get(view.id)
        self._views[view.id] = view
        new = [self._slot() for _ in view.cards[0 if shuffled else len(slots) :]]
        if shuffled:
            self._shuffles.append(([*slots], new))
            slots.clear()
        slots += new
        self.laid[-1].setdefault(view.id, []).extend(new)
        is_whole = None not in view.cards
        if not _is_held(before or view) or (is_whole and not any(slot.face for slot in slots)):
            for slot, face in zip(slots, view.cards, strict=True):
                _pin(slot, face)
        else:
            found = self._find_all([face for face in view.cards if face], slots)
            slots[:] = found if is_whole else slots

    def _find_all(self, faces: Iterable[str], slots: Sequence[Slot]) -> list[Slot]:
        left, found = [*slots], []
        for face in faces:
            found.append(self._find(face, left))
            left.remove(found[-1])
        return found

    def _find(self, face: str | None, *places: Sequence[Slot]) -> Slot:
        """A slot that may have the face, from the first of the places that has one."""
        if face:
            for slot in places[-1]:
                if slot.face == face:
                    return slot
        for slots in places:
            free = slots if not face else [s for s in slots if not s.face and face not in s.banned]
            if free:
                slot = self._random.choice(self._likeliest(face, free) if face else free)
                slot.face = slot.face or face
                self.chosen[-1].append((slot, [*free]))
                return slot
        raise Impossible

    def _likeliest(self, face: str, free: Sequence[Slot]) -> Sequence[Slot]:
        """Those from a shuffle that still has such a card to give, and else those from none."""
        for before, after in reversed(self._shuffles):
            came = [slot for slot in free if slot in after]
            if came and sum(s.face == face for s in before) > sum(s.face == face for s in after):
                free = came
                break
            free = [slot for slot in free if slot not in came] or free
        return [s for s in free if s.likely == face] or [s for s in free if not s.likely] or free


def _is_held(view: PileView) -> bool:
    return bool(view.seen_by) and view.seat in (None, *view.seen_by)


def _may_name(value: object, face: str | None) -> bool:
    """Whether a move, as all were told it, may have the card. A hidden card or move is None."""
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return any(_may_name(each, face) for each in value)
    return value in (face, None)


def _pin(slot: Slot, face: str | None) -> None:
    if face and slot.face not in (None, face):
        raise Impossible
    slot.face = slot.face or face


def faces_for(slots: Sequence[Slot], faces: Iterable[str], random: Random) -> list[str]:
    """A face for each slot: its own, or else one of those that are left, and not banned there."""
    left = sorted(faces)
    try:
        for slot in slots:
            if slot.face:
                left.remove(slot.face)
    except ValueError:
        raise Impossible from None
    random.shuffle(left)
    chosen = {slot: slot.face for slot in slots if slot.face}
    guessed: list[Slot] = []
    for slot in slots:
        if slot.likely and not slot.face and slot.likely in left and slot.likely not in slot.banned:
            left.remove(slot.likely)
            chosen[slot] = slot.likely
            guessed.append(slot)
    for slot in sorted((s for s in slots if s not in chosen), key=lambda slot: -len(slot.banned)):
        if not left:
            raise Impossible
        face = next((face for face in reversed(left) if face not in slot.banned), None)
        chosen[slot] = face or _trade(slot, guessed, chosen, left)
        if face:
            left.remove(face)
        guessed.append(slot)
    return [chosen[slot] for slot in slots]


def _trade(slot: Slot, others: list[Slot], chosen: dict[Slot, str], left: list[str]) -> str:
    """Take the face of another slot, which can have one of those that are left."""
    for other in others:
        if (taken := chosen[other]) not in slot.banned:
            for face in left:
                if face not in other.banned:
                    left.remove(face)
                    chosen[other] = face
                    return taken
    raise Impossible
