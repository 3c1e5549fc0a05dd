"""Every legal move, as RLCard lists them: by rank, with no suits, and with all kickers.

A prompt's hints are less than that: at most ten, with one choice of kickers for each body.
"""

from itertools import combinations

from cardhall_engine.cards import Cards
from cardhall_engine.games.climbing import ClimbingView
from cardhall_engine.games.climbing.combos import (
    BLACK_JOKER,
    RED_JOKER,
    Combo,
    Height,
    combo_of,
    most_single_kickers,
)
from cardhall_engine.games.climbing.hints import Stacks, body_of, combos

# A body and the height of each kicker, or None for a pass.
Legal = tuple[Combo, tuple[Height, ...]] | None


def legal_moves(view: ClimbingView, stacks: Stacks) -> list[Legal]:
    moves: list[Legal] = [None] if view.to_beat else []
    for combo in combos(stacks, combo_of(view.to_beat.cards) if view.to_beat else None):
        if combo.shape.kickers:
            moves += [(combo, kickers) for kickers in _kickers(combo, stacks)]
        else:
            moves.append((combo, ()))
    return moves


def cards_of(move: Legal, stacks: Stacks) -> Cards:
    if move is None:
        return ()
    combo, kickers = move
    cards = body_of(combo, stacks)
    for height in set(kickers):
        cards += stacks[height][: combo.shape.kicker_width * kickers.count(height)]
    return cards


def _kickers(combo: Combo, stacks: Stacks) -> list[tuple[Height, ...]]:
    body, width = combo.body, combo.shape.kicker_width
    wanted = combo.shape.kickers * len(body)
    spare = [h for h, stack in enumerate(stacks) if len(stack) >= width and h not in body]
    if wanted == 1:
        return [(height,) for height in spare]
    if width == 1:
        spare = [h for h in spare for _ in stacks[h][: most_single_kickers(h, body)]]
    choices = dict.fromkeys(combinations(spare, wanted))
    return [heights for heights in choices if heights[-2:] != (BLACK_JOKER, RED_JOKER)]
