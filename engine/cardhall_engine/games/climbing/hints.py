"""The plays that a hand can make: one for each body, with the kickers it would miss least."""

from collections.abc import Iterator

from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing.combos import (
    BLACK_JOKER,
    BOMB,
    PLAIN_SHAPES,
    RED_JOKER,
    THE_ROCKET,
    Combo,
    Height,
    Shape,
    height_of,
    may_be_body,
    most_single_kickers,
)

Stacks = dict[Height, Cards]


def stacks_of(hand: Cards) -> Stacks:
    """The hand by rank, lowest first."""
    stacks: Stacks = {}
    for card in sorted(hand, key=height_of):
        height = height_of(card)
        stacks[height] = (*stacks.get(height, ()), card)
    return stacks


def plays(hand: Cards, to_beat: Combo | None) -> Iterator[Cards]:
    """Legal plays, weakest first: by their body's lowest rank, then bombs, then the rocket."""
    stacks = stacks_of(hand)
    for combo in _combos(stacks, to_beat):
        if to_beat is not None and not combo.beats(to_beat):
            continue
        body = [card for height in combo.body for card in stacks[height][: combo.shape.width]]
        cards = (*body, *_kickers(stacks, combo))
        if len(cards) == combo.shape.size(len(combo.body)):
            yield cards


def _combos(stacks: Stacks, to_beat: Combo | None) -> Iterator[Combo]:
    """Each body that the hand holds and that is worth trying against `to_beat`."""
    shapes = [shape for shape in PLAIN_SHAPES if to_beat is None or shape is to_beat.shape]
    for low, stack in stacks.items():
        for shape in shapes:
            if len(stack) >= shape.width:
                yield from _bodies_from(low, shape, stacks)
    for height, stack in stacks.items():
        if len(stack) == BOMB.width:
            yield Combo(BOMB, range(height, height + 1))
    if BLACK_JOKER in stacks and RED_JOKER in stacks:
        yield THE_ROCKET


def _bodies_from(low: Height, shape: Shape, stacks: Stacks) -> Iterator[Combo]:
    for length in range(1, shape.lengths.stop):
        body = range(low, low + length)
        if len(stacks.get(body[-1], ())) < shape.width or not may_be_body(body):
            return
        if length in shape.lengths:
            yield Combo(shape, body)


def _kickers(stacks: Stacks, combo: Combo) -> list[str]:
    """As many kickers as the body wants, or as the hand has: small sets first, then low ones."""
    shape, body = combo
    wanted = shape.kickers * shape.kicker_width * len(body)
    if not wanted:
        return []
    kickers: list[str] = []
    for height in sorted(stacks, key=lambda height: len(stacks[height])):
        stack = stacks[height]
        if height in body or (height == RED_JOKER and BLACK_JOKER in stacks):
            continue
        if shape.kicker_width == 1:
            kickers += stack[: most_single_kickers(height, body)]
        elif len(stack) >= 2:
            kickers += stack[:2]
    return kickers[:wanted]
