"""A pile of cards, and what each member sees of it."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NoReturn, overload

from cardhall_engine.messages import Seat
from cardhall_engine.script.cards import Card
from cardhall_engine.script.events import PileView

Audience = Literal["all", "owner", "others", "nobody"] | Collection[Seat]

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    CardT = TypeVar("CardT", bound=Card, default=Card)
    _Cards = Sequence
else:
    from typing import TypeVar

    CardT = TypeVar("CardT")
    _Cards = list


class Pile(_Cards[CardT], Generic[CardT]):
    """Cards in one place, from the bottom to the top. A script reads it like a list.

    Only its `Round` changes it. `seat` is its owner, or None for a pile in the middle.
    """

    __slots__ = (
        "face_up",
        "id",
        "is_held",
        "is_mixed",
        "name",
        "notes",
        "peeked",
        "seat",
        "seen_by",
        "spread",
        "turned_up",
    )

    def __init__(self, name: str, seat: Seat | None, spread: bool) -> None:
        self.id = name if seat is None else f"{name} {seat}"
        self.name, self.seat, self.spread = name, seat, spread
        self.face_up = False
        self.seen_by: tuple[Seat, ...] = ()
        # As in a hand: those who can't see its cards are not told where in it a card lies.
        self.is_held = False
        self.is_mixed = False  # no card has come since it was shuffled
        self.turned_up: tuple[CardT, ...] = ()
        self.peeked: tuple[tuple[Seat, CardT], ...] = ()
        self.notes: dict[CardT, str] = {}

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> CardT: ...
        @overload
        def __getitem__(self, index: slice) -> list[CardT]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __len__(self) -> int: ...

    @property
    def top(self) -> CardT:
        return self[-1]

    def set_audience(self, audience: Audience, seats: Sequence[Seat]) -> None:
        if audience in ("owner", "others") and self.seat is None:
            raise ValueError(f"A pile that is seen by {audience!r} needs a seat as its owner.")
        match audience:
            case "all" | "nobody":
                self.seen_by = ()
            case "owner" | "others":
                self.seen_by = tuple(s for s in seats if (s == self.seat) == (audience == "owner"))
            case str() | int():
                raise ValueError('`seen_by` is "all", "owner", "others", "nobody", or some seats.')
            case _:
                self.seen_by = tuple(sorted(audience))
        self.face_up = audience == "all"
        self.is_held = bool(self.seen_by) and self.seat in (None, *self.seen_by)

    def is_seen_by(self, seat: Seat | None) -> bool:
        return self.face_up or seat in self.seen_by

    def shows(self, card: CardT, seat: Seat | None) -> bool:
        return self.is_seen_by(seat) or card in self.turned_up or (seat, card) in self.peeked

    def order_for(self, seat: Seat | None) -> Sequence[CardT]:
        """Its cards, in an order that tells that member nothing."""
        if not (self.is_held and (self.turned_up or self.peeked)) or self.is_seen_by(seat):
            return self
        return sorted(self, key=lambda card: (0, card.name) if self.shows(card, seat) else (1, ""))

    def view_for(self, seat: Seat | None) -> PileView:
        cards = self.order_for(seat)
        faces: Sequence[str | None] = (None,) * len(self)
        if self.is_seen_by(seat):
            faces = [card.name for card in self]
        elif self.turned_up or self.peeked:
            faces = [card.name if self.shows(card, seat) else None for card in cards]
        has_notes = self.notes and (not self.is_held or self.is_seen_by(seat))
        return PileView(
            id=self.id,
            name=self.name,
            seat=self.seat,
            spread=self.spread,
            face_up=self.face_up,
            seen_by=self.seen_by,
            cards=tuple(faces),
            notes=tuple([self.notes.get(card, "") for card in cards]) if has_notes else (),
        )

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A pile changes only through its round: `t.move`, `t.draw` or `t.shuffle`.")

    if not TYPE_CHECKING:
        append = extend = insert = remove = pop = clear = sort = reverse = _refuse
        __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
        __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__
