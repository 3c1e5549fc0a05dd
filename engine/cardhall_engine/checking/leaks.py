"""Finds out whether a game leaks hidden cards, for `check`.

It looks for hidden cards in what is sent. It also replays the round with other hidden cards, and
compares what is sent.
"""

import re
from collections.abc import Iterable
from functools import cache
from random import Random
from typing import Any

from msgspec import Struct, json

from cardhall_engine.cards import Card
from cardhall_engine.checking.fault import Fault
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Deal, Game, Table
from cardhall_engine.messages import Event, FaceUp, Move, Prompt, Seat
from cardhall_engine.options import Options
from cardhall_engine.parsing import read_move
from cardhall_engine.visibility import copy_for, marks_of, seats_shown_more, view_for

_CARD = re.compile(r'(?<=["\s])([A2-9TJQK][SHDC]|[BR]J)(?=["\s,.])')
_ADVICE = "Keep it in the table or in an event's `SeenBy` field; or mark it `FaceUp`."


def list_cards(anything: Any) -> list[Card]:
    return _CARD.findall(json.encode(anything).decode())


def card_set(anything: Any) -> set[Card]:
    return set(list_cards(anything))


class LeakDetector:
    """Tracks which cards each seat and a spectator may know, and raises `Fault` on a leak."""

    def __init__(self, game: Game, deal: Deal, options: Options, random: Random) -> None:
        self._game, self._deal, self._options = game, deal, options
        self._known: dict[Seat | None, set[Card]] = {None: set()}
        self._known |= {seat: set(hand) for seat, hand in enumerate(deal.hands)}
        # For one of them, record all that it was sent, and what it knew by then.
        self._observer = random.choice(list(self._known))
        self._observations: list[tuple[list[Struct], frozenset[Card]]] = []

    def check_step(self, table: Table[Any], events: list[Event], prompts: list[Prompt]) -> None:
        for event in events:
            self._check_message(None, copy_for(event, None))
            for seat, hand in enumerate(table.hands):
                if seat in seats_shown_more(event):
                    self._known[seat].update(hand)
                    self._check_message(seat, copy_for(event, seat))
        self._check_message(None, table.view)
        for prompt in prompts:
            for seat in prompt.to:
                self._known[seat].update(table.hands[seat])
                self._check_message(seat, prompt)
        if self._observer is not None:
            self._known[self._observer].update(table.hands[self._observer])
        if prompts:  # once the round is over, all may be told
            known = frozenset(self._known[None] | self._known[self._observer])
            self._observations.append((self._observe(table, events, prompts), known))

    def _check_message(self, seat: Seat | None, sent: Any) -> None:
        if shown := _face_up(sent):
            self._known[seat] |= card_set(shown)
        if leaked := card_set(sent) - self._known[seat] - self._known[None]:
            name = next(
                name for name in sent.__struct_fields__ if card_set(getattr(sent, name)) & leaked
            )
            where = f"{type(sent).__name__}.{name}"
            raise Fault("leak", f"{where} shows {min(leaked)} to {_who(seat)}. {_ADVICE}")

    def compare_with_another_deal(
        self, history: list[tuple[Seat, Move, list[Event]]], random: Random
    ) -> None:
        """Replay the same moves with the unseen cards swapped. Nothing else may change."""
        moves = random.randrange(len(self._observations))
        unseen = sorted(card_set(self._deal) - self._observations[moves][1])
        swaps = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))

        def swapped(anything: Any) -> str:
            text = json.encode(anything).decode()
            return _CARD.sub(lambda card: swaps.get(card[0], card[0]), text)

        table = self._game.table.begin(json.decode(swapped(self._deal), type=Deal), self._options)
        events: list[Event] = []
        for number in range(moves + 1):
            if (
                not self._matches_original(self._observe(table, events, table.prompts()), number)
                or number == moves
            ):
                return
            seat, move, _ = history[number]
            if not any(seat in prompt.to for prompt in table.prompts()):
                return
            try:
                events = table.decide(seat, read_move(self._game, json.decode(swapped(move))))
            except IllegalMove:
                return
            for event in events:
                table.evolve(event)
            if table.result():
                return

    def _matches_original(self, observation: list[Struct], moves: int) -> bool:
        """Whether the replay still matches the original round.

        False if they differ in a way that the rules make public. Any other difference is a leak.
        """
        original = self._observations[moves][0]
        if _public_outline(observation) != _public_outline(original):
            return False
        for one, other in zip(original, observation, strict=True):
            for name in one.__struct_fields__:
                if getattr(one, name) != getattr(other, name):
                    where, who = f"{type(one).__name__}.{name}", _who(self._observer)
                    fault = Fault("leak", f"{where} tells {who} about unseen cards. {_ADVICE}")
                    fault.moves = moves
                    raise fault
        return True

    def _observe(
        self, table: Table[Any], events: list[Event], prompts: list[Prompt]
    ) -> list[Struct]:
        copies = [copy_for(event, self._observer) for event in (*events, *prompts)]
        return [*filter(None, copies), view_for(table, self._observer)]


def _public_outline(observation: Iterable[Any]) -> list[Any]:
    return [(type(sent), _face_up(sent), getattr(sent, "turn", None)) for sent in observation]


def _face_up(sent: Struct) -> list[Any]:
    return [getattr(sent, name) for name in _face_up_fields(type(sent))]


@cache
def _face_up_fields(kind: type[Struct]) -> list[str]:
    return [field.name for field, mark in marks_of(kind) if FaceUp in (mark, type(mark))]


def _who(seat: Seat | None) -> str:
    return "everyone" if seat is None else f"seat {seat}"
