"""Finds a legal move in any game by trying random ones, for the fallback bot and `check`.

The moves to try are built from the field types of the game's moves, and from what the prompt lists.
"""

from contextlib import suppress
from functools import cache, cached_property
from itertools import groupby
from random import Random
from typing import Any

from msgspec import ValidationError, inspect, structs, to_builtins

from cardhall_engine.cards import DECK, JOKERS, RANKS, Card, Cards, by_rank
from cardhall_engine.errors import IllegalMove
from cardhall_engine.field_types import choices_in, fields_of, is_card, parts_of
from cardhall_engine.game import Game, Table
from cardhall_engine.messages import Move, Offer, Prompt, Seat
from cardhall_engine.parsing import default_of, moves_of, read_move

_MOST_TRIES = 60
_MOST_DEPTH = 4
# For a field whose type says too little.
_COMMON_VALUES = (*RANKS, *"SHDC", *range(9), 10, 20, 50, 100)


def legal_move(
    game: Game, table: Table[Any], seat: Seat, prompt: Prompt, random: Random
) -> Move | None:
    """Find a legal move: one that plays cards if possible, else any other, else the default.

    It lets half of the offers go.
    """
    is_offer = isinstance(prompt, Offer)
    if is_offer and random.random() < 0.5:
        return None
    kinds = random.sample(prompt.moves, len(prompt.moves))
    kinds.sort(key=lambda t: not _names_cards(moves_of(game)[t]))
    moves = (find_move(game, table, seat, prompt, t, table.hands[seat], random) for t in kinds)
    return next(filter(None, moves), None) or (None if is_offer else default_of(game, prompt))


def find_move(
    game: Game, table: Table[Any], seat: Seat, prompt: Prompt, t: str, hand: Cards, random: Random
) -> Move | None:
    """Search for a legal move of kind `t` that uses cards of `hand`. None if none is found."""
    fields = fields_of(moves_of(game)[t])
    guesser = _Guesser(game, table, prompt, hand, random)
    for _ in range(_MOST_TRIES if fields else 1):
        with suppress(IllegalMove, ValidationError):
            move = read_move(game, {"t": t, **guesser.fields(fields)})
            table.decide(seat, move)
            return move
    return None


class _Guesser:
    """Makes up values for the fields of one seat's move."""

    def __init__(
        self, game: Game, table: Table[Any], prompt: Prompt, hand: Cards, random: Random
    ) -> None:
        self._table, self._prompt, self._random = table, prompt, random
        self._deck = game.deck or DECK + JOKERS
        self._hand = random.sample(hand, len(hand)) or [random.choice(self._deck)]
        self._hints = {
            name: to_builtins(value)
            for name, value in structs.asdict(prompt).items()
            if value and name not in Prompt.__struct_fields__
        }
        lists = [hint for hint in self._hints.values() if isinstance(hint, tuple | list)]
        groups = [*lists, *(each for hint in lists for each in hint)]
        self._listed = [group for group in groups if self._are_cards(group)]
        listed = [card for group in self._listed for card in group]
        # Each comes up in turn, so that a hand's only legal card is found.
        self._cards = list(dict.fromkeys([*random.sample(listed, len(listed)), *self._hand]))
        self._cards_tried = 0

    def fields(self, fields: tuple[inspect.Field, ...], depth: int = 0) -> dict[str, Any]:
        random, values = self._random, {}
        for field in fields:
            name, hint = field.encode_name, self._hints.get(field.name)
            if hint is not None and random.random() < 0.5:
                is_one_of = isinstance(hint, tuple | list) and random.random() < 0.3
                values[name] = random.choice(hint) if is_one_of else hint
            elif field.name in ("card", "cards"):
                values[name] = self._card() if field.name == "card" else self._group()
            elif field.required or choices_in(field.type) or random.random() < 0.6:
                values[name] = self._value(field.type, depth)
        return values

    def _value(self, kind: inspect.Type, depth: int) -> Any:
        random = self._random
        if choices := choices_in(kind):
            return random.choice(choices)
        match kind:
            case _ if is_card(kind):
                return self._card()
            case _ if isinstance(kind, inspect.NoneType) or depth > _MOST_DEPTH:
                return None
            case inspect.Metadata():
                return self._value(kind.type, depth)
            case inspect.UnionType():
                return self._value(random.choice(kind.types), depth)
            case inspect.CollectionType(item_type=item) if is_card(item):
                return self._group()
            case inspect.CollectionType(item_type=inspect.CollectionType(item_type=of)) if is_card(
                of
            ):
                return self._separate_groups()
            case inspect.CollectionType(item_type=item):
                return [self._value(item, depth + 1) for _ in range(random.randint(0, 2))]
            case inspect.TupleType():
                return [self._value(item, depth + 1) for item in kind.item_types]
            case inspect.DictType():
                return {self._value(kind.key_type, depth): self._value(kind.value_type, depth + 1)}
            case inspect.StructType():
                tag = {kind.tag_field: kind.tag} if kind.tag_field else {}
                return tag | self.fields(kind.fields, depth + 1)
            case inspect.IntType() | inspect.FloatType():
                return random.choice(self._numbers)
        return random.choice((*_COMMON_VALUES, *self._numbers))

    def _card(self) -> Card:
        self._cards_tried += 1
        return self._cards[(self._cards_tried - 1) % len(self._cards)]

    def _group(self) -> Any:
        random, card = self._random, self._card()
        source = random.choice([self._hand, *self._listed[:1]])
        several = random.sample(source, random.randint(1, min(len(source), 5)))
        alike = [each for each in self._hand if each[0] == card[0]][: random.randint(2, 4)]
        melds = [random.choice(groups) for groups in (self._listed, self._melds) if groups]
        return random.choice([[card], alike or [card], several, *melds])

    def _separate_groups(self) -> list[Any]:
        groups, taken = [*self._listed, *self._melds, self._group()], list[Any]()
        for group in self._random.sample(groups, len(groups)):
            if self._random.random() < 0.8 and not any(set(group) & set(each) for each in taken):
                taken.append(group)
        return taken

    def _are_cards(self, group: Any) -> bool:
        is_list = isinstance(group, tuple | list) and bool(group)
        return is_list and all(card in self._deck for card in group)

    @cached_property
    def _melds(self) -> list[Cards]:
        """The hand's three or more of a rank, and its runs of three or more in a suit."""
        suits = [DECK[start : start + len(RANKS)] for start in range(0, len(DECK), len(RANKS))]
        held = set(self._hand).__contains__
        runs = [tuple(run) for suit in suits for is_held, run in groupby(suit, held) if is_held]
        return [group for group in (*by_rank(self._hand).values(), *runs) if len(group) >= 3]

    @cached_property
    def _numbers(self) -> list[int]:
        shown = (*structs.astuple(self._table.view), *structs.astuple(self._prompt))
        visible = [n for n in shown if type(n) is int and n < 10**9]
        common = [n for n in _COMMON_VALUES if type(n) is int]
        return [*common, *(n + more for n in visible for more in (0, 1, n))]


@cache
def _names_cards(kind: type[Move]) -> bool:
    return any(
        field.name in ("card", "cards") or any(map(is_card, parts_of(field.type)))
        for field in fields_of(kind)
    )
