"""The events and the view that all scripts share. Each SDK folds them once, for every such game."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from cardhall_engine import game
from cardhall_engine.cards import Cards
from cardhall_engine.messages import Event, FaceUp, Seat, SeenBy, Shuffled

Facts = dict[str, Any]


class PileView(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """A pile as one member sees it. `cards` runs from the bottom, with null for each unseen card.

    `seat` is its owner. It is seen by all if it is `face_up`, and else by the seats in `seen_by`.
    It lies `spread` out, or in a stack. `notes` has a text for each card, if any card has one.
    """

    id: str
    name: str
    seat: Seat | None = None
    spread: bool = False
    face_up: bool = False
    seen_by: tuple[Seat, ...] = ()
    cards: tuple[str | None, ...] = ()
    notes: tuple[str, ...] = ()


class Answer(Struct, frozen=True):
    """A seat's move as it is stored: the index of a listed choice, or else the move as JSON."""

    seat: Seat
    t: str
    choice: int | str


class Chose(Event, tag="chose"):
    """A seat has answered. `move` is left out while it is secret, and has null for unseen cards."""

    seat: Seat
    move: dict[str, Any] | None = None
    answer: Annotated[Answer | None, SeenBy()] = None


class Moved(Event, tag="moved"):
    """Cards went one by one from a pile to the top of another.

    Their faces are in `cards` if all see them, and else in `hidden` for `seats`. `at` has the index
    that each left from. Without it, a card is the last that has its face, or else the last of all.
    """

    source: str
    to: str
    count: int
    cards: Annotated[Cards, FaceUp] = ()
    at: Annotated[tuple[int, ...], FaceUp] = ()
    seats: tuple[Seat, ...] = ()
    hidden: Annotated[Cards, SeenBy("seats")] = ()


class PileChanged(Event, tag="pile"):
    """A pile is new, or has changed in a way that `moved` can't say. This is how all see it."""

    pile: Annotated[PileView, FaceUp]
    shuffled: bool = False


class Seen(Event, tag="seen"):
    """Follows a `pile`, for the seats that see more of it."""

    seats: tuple[Seat, ...]
    pile: Annotated[PileView | None, SeenBy("seats")] = None


class FactsShown(Event, tag="facts"):
    """Facts of the table, or of a seat, have changed. Null removes one. `own` are secret."""

    seat: Seat | None = None
    facts: Facts = {}
    own: Annotated[Facts | None, SeenBy("seat")] = None


class Said(Event, tag="said"):
    """A sentence about what happened. `values` fill the `{names}` in its `text`."""

    text: str
    values: Facts = {}


class Told(Event, tag="told"):
    """A sentence that tells of hidden cards on purpose, such as a hint."""

    text: Annotated[str, FaceUp]
    values: Annotated[Facts, FaceUp] = {}


class Rested(Event, tag="rested"):
    """A pause has ended."""


EVENTS = Chose, Moved, PileChanged, Seen, FactsShown, Said, Told, Rested, Shuffled


class View(game.View, kw_only=True):
    """What one member sees of a script's round. The first piles are the hands, by seat."""

    piles: Annotated[tuple[PileView, ...], FaceUp] = ()
    facts: Facts = {}
    seat_facts: tuple[Facts, ...] = ()
    own_facts: Annotated[Facts, FaceUp] = {}

    @classmethod
    def at_deal(cls, seat: Seat | None, hand: Cards | None, counts: tuple[int, ...]) -> "View":
        hands = (
            PileView(
                id=f"hand {owner}",
                name="hand",
                seat=owner,
                spread=True,
                seen_by=(owner,),
                cards=hand if hand and owner == seat else (None,) * count,
            )
            for owner, count in enumerate(counts)
        )
        no_facts: tuple[Facts, ...] = ({},) * len(counts)
        return cls(
            seat=seat, hand=hand, counts=counts, turn=None, piles=(*hands,), seat_facts=no_facts
        )

    def pile(self, id: str) -> PileView:
        return next(pile for pile in self.piles if pile.id == id)

    def apply(self, event: Event) -> None:
        match event:
            case Moved():
                self._move(event)
            case PileChanged(pile) | Seen(_, pile) if pile:
                self._put(pile)
            case FactsShown(None, facts):
                self.facts = updated(self.facts, facts)
            case FactsShown(int(seat), facts, own):
                shown = updated(self.seat_facts[seat], facts)
                self.seat_facts = game.with_item(self.seat_facts, seat, shown)
                self.own_facts = updated(self.own_facts, own or {})

    def _move(self, moved: Moved) -> None:
        source = self.pile(moved.source)
        left = [*source.cards]
        faces = moved.cards or moved.hidden or (None,) * moved.count
        for number, face in enumerate(faces):
            last = len(left) - 1 - left[::-1].index(face) if face in left else -1
            del left[moved.at[number] if moved.at else last]
        self._put(replace(source, cards=(*left,)))
        to = self.pile(moved.to)
        is_seen = to.face_up or self.seat in to.seen_by
        self._put(replace(to, cards=to.cards + (faces if is_seen else (None,) * moved.count)))

    def _put(self, pile: PileView) -> None:
        self.piles = (*({each.id: each for each in self.piles} | {pile.id: pile}).values(),)
        self.counts = tuple(len(hand.cards) for hand in self.piles[: len(self.counts)])
        if self.seat is not None:
            self.hand = tuple(filter(None, self.piles[self.seat].cards))


def updated(facts: Facts, changes: Facts) -> Facts:
    return {name: value for name, value in (facts | changes).items() if value is not None}
