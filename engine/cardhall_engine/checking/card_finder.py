"""Finds the cards that a message or a table names, and swaps them, for `check`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import json

from cardhall_engine.cards import Card
from cardhall_engine.game import Game

_USUAL_CARD = re.compile(r'(?<=["\s])([A2-9TJQK][SHDC]|[BR]J)(?=["\s,.])')
# A game's own card may be spelled like a tag, a phase or the name of a field.
_NO_CARD = r'"(?:t|phase)":"[^"]*"|"moves":\[[^]]*\]|"[a-z_][a-z0-9_]*":(?!\d)'


def list_cards(game: Game, anything: Any) -> list[Card]:
    pattern, cards = _spellings(game)
    found = pattern.findall(json.encode(anything).decode())
    return [cards[text] for text in found if text] if cards else found


def card_set(game: Game, anything: Any) -> set[Card]:
    return set(list_cards(game, anything))


def swapped(game: Game, anything: Any, swaps: Mapping[Card, Card]) -> Any:
    """As plain values, with each card in `swaps` replaced."""
    pattern, cards = _spellings(game)

    def swap(found: re.Match[str]) -> str:
        card = cards.get(found[1], found[1])
        return _as_json(swaps[card]) if card in swaps else found[0]

    return json.decode(pattern.sub(swap, json.encode(anything).decode()))


@cache
def _spellings(game: Game) -> tuple[re.Pattern[str], dict[str, Card]]:
    """A pattern whose group is a card in JSON, and a game's own cards by that spelling."""
    if not game.deck:
        return _USUAL_CARD, {}
    cards = {_as_json(card): card for card in game.deck}
    # Only a whole text counts, since a card such as "7" or "skip" may be any word of a sentence.
    return re.compile(f'{_NO_CARD}|(?<=")({"|".join(map(re.escape, cards))})(?=")'), cards


def _as_json(card: Card) -> str:
    return json.encode(card).decode()[1:-1]
