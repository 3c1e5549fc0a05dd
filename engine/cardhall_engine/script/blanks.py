"""Choices too many to list: a move with blanks, which the player fills in.

`any_number`, `any_cards` and `any_groups` are typed as the value that the script gets back.
"""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from cardhall_engine.errors import IllegalMove
from cardhall_engine.messages import Move
from cardhall_engine.script.piles import CardT


class Blank(Struct, tag_field="t", frozen=True):
    """A field of a move that the player fills in, within `min` and `max`."""

    min: int
    max: int

    def named(self, name: Callable[[Any], Any]) -> "Blank":
        """As a client gets it, with a name for each card."""
        return self

    def least(self) -> Any:
        """The value that a timeout plays."""
        raise NotImplementedError

    def sample(self, random: Random) -> Any:
        raise NotImplementedError

    def read(self, field: str, given: Any, name: Callable[[Any], Any]) -> Any:
        """The script's value for what a client sent. Raises `IllegalMove`."""
        raise NotImplementedError

    def _counts(self) -> str:
        return str(self.min) if self.min == self.max else f"{self.min} to {self.max}"


class NumberBlank(Blank, tag="number", frozen=True):
    """A number from `min` to `max`, in steps of `step`."""

    step: int

    def __str__(self) -> str:
        return f"{self._counts()}, in steps of {self.step}" if self.step > 1 else self._counts()

    def least(self) -> int:
        return self.min

    def sample(self, random: Random) -> int:
        return random.randrange(self.min, self.max + 1, self.step)

    def read(self, field: str, given: Any, name: Callable[[Any], Any]) -> Any:
        is_within = isinstance(given, int | float) and self.min <= given <= self.max
        if not is_within or (given - self.min) % self.step:
            raise IllegalMove("out_of_range", f"`{field}` is {self}.")
        return given


class CardsBlank(Blank, tag="cards", frozen=True):
    """From `min` to `max` of the cards in `among`."""

    among: tuple[Any, ...]

    def __str__(self) -> str:
        return f"{self._counts()} of {' '.join(self.among)}"

    def named(self, name: Callable[[Any], Any]) -> Blank:
        return replace(self, among=tuple(sorted(map(name, self.among))))

    def least(self) -> Any:
        return self.among[: self.min]

    def sample(self, random: Random) -> Any:
        most = min(self.max, len(self.among))
        return tuple(random.sample(self.among, random.randint(self.min, most)))

    def read(self, field: str, given: Any, name: Callable[[Any], Any]) -> Any:
        return self._take(field, given, [*self.among], name)

    def _take(
        self, field: str, given: Any, left: list[Any], name: Callable[[Any], Any]
    ) -> tuple[Any, ...]:
        names = [*map(name, left)]
        if given is None or not self.min <= len(given) <= self.max:
            raise IllegalMove("wrong_count", f"`{field}` takes {self._counts()} cards.")
        taken = []
        for typed in given:
            if (index := index_of(typed, names)) is None:
                among = " ".join(sorted(map(name, self.among)))
                raise IllegalMove("not_a_choice", f"Name each card of `{field}` once, of: {among}.")
            taken.append(left.pop(index))
            del names[index]
        return tuple(taken)


class GroupsBlank(CardsBlank, tag="groups", frozen=True):
    """Any number of groups, each with `min` to `max` of the cards in `among`."""

    def __str__(self) -> str:
        return f"groups of {super().__str__()}"

    def least(self) -> Any:
        return ()

    def sample(self, random: Random) -> Any:
        has_one = len(self.among) >= self.min and random.random() < 0.5
        return (super().sample(random),) if has_one else ()

    def read(self, field: str, given: Any, name: Callable[[Any], Any]) -> Any:
        left = [*self.among]
        return tuple(self._take(field, group, left, name) for group in given or ())


class Form(Struct, frozen=True):
    """A choice with blanks: `move` has its `t` and its other fields."""

    move: dict[str, Any]
    blanks: dict[str, NumberBlank | CardsBlank | GroupsBlank]


def filled(move: Move, value_for: Callable[[str, Any], Any]) -> Move:
    """With a value for each field that is a blank, and no card in two. Raises `IllegalMove`."""
    blanks = [(field, value) for field, value in asdict(move).items() if isinstance(value, Blank)]
    if not blanks:
        return move
    values: dict[str, Any] = {}
    taken: set[Any] = set()
    for field, blank in sorted(blanks, key=lambda pair: _cards_to_spare(pair[1])):
        if taken and isinstance(blank, CardsBlank):
            blank = replace(blank, among=tuple(card for card in blank.among if card not in taken))
            if _cards_to_spare(blank) < 0:
                raise IllegalMove("wrong_count", f"Leave {blank.min} cards for `{field}`.")
        values[field] = value = value_for(field, blank)
        if isinstance(blank, CardsBlank):
            taken.update(*value if isinstance(blank, GroupsBlank) else [value])
    return replace(move, **values)


def _cards_to_spare(blank: Blank) -> int:
    if not isinstance(blank, CardsBlank):
        return 0
    return len(blank.among) - (0 if isinstance(blank, GroupsBlank) else blank.min)


def index_of(typed: Any, among: list[Any]) -> int | None:
    """Of what a player means: its equal, or else the first that is `loosely` the same."""
    if typed in among:
        return among.index(typed)
    meant = loosely(typed)
    return next((index for index, each in enumerate(among) if loosely(each) == meant), None)


def loosely(value: Any) -> Any:
    """A move or a field, without its letter case, its spaces and the order of its cards."""
    if isinstance(value, Struct):
        return type(value), [*map(loosely, astuple(value))]
    if isinstance(value, str):
        return "".join(value.casefold().split())
    if isinstance(value, tuple | list):
        items = [*map(loosely, value)]
        return sorted(items, key=repr) if all(isinstance(i, str | list) for i in items) else items
    return value


def any_number(least: int, most: int, step: int = 1) -> int:
    """In a choice: a number that the player picks."""
    if least > most or step < 1:
        raise ValueError(f"There is no number from {least} to {most} in steps of {step}.")
    return cast(int, NumberBlank(least, most - (most - least) % step, step))


def any_cards(among: Iterable[CardT], least: int, most: int | None = None) -> tuple[CardT, ...]:
    """In a choice: so many of these cards, or from `least` to `most` of them."""
    cards = (*among,)
    most = min(least if most is None else most, len(cards))
    if not 0 <= least <= most:
        raise ValueError(f"{least} cards can't be picked from {len(cards)}.")
    return cast(tuple[CardT, ...], CardsBlank(least, most, cards))


def any_groups(
    among: Iterable[CardT], least: int = 1, most: int | None = None
) -> tuple[tuple[CardT, ...], ...]:
    """In a choice: any number of groups, such as melds, each of `least` to `most` of the cards."""
    cards = (*among,)
    blank = GroupsBlank(max(least, 1), min(most or len(cards), len(cards)), cards)
    return cast(tuple[tuple[CardT, ...], ...], blank)
