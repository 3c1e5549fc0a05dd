"""Chooses a move by playing each choice out in guessed worlds, and dropping the worse ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import ceil, inf, sqrt
from operator import sub
from random import Random
from statistics import fmean, stdev
from typing import Any

from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Searcher
from cardhall_engine.messages import Move, Offer, Prompt, Seat, tag_of
from cardhall_engine.script.bots.guessing import Guesser, World
from cardhall_engine.script.bots.knowledge import knowledge_of
from cardhall_engine.script.bots.picks import Pick, pick_of
from cardhall_engine.script.bots.play_outs import PlayOuts, RuleOfThumb
from cardhall_engine.script.moves import names_a_card
from cardhall_engine.script.questions import Question
from cardhall_engine.script.table import Script, ScriptTable

_PLAY_OUTS = {"normal": 32, "hard": 512}
_MOST_CHOICES = 24
_PLAY_OUTS_FOR_A_FILLING = 16  # of a form
_FEWEST_FILLINGS = 12
# A choice overrules a favoured one if it leads by so many standard errors, in so many worlds.
_CLEAR_LEAD, _FEWEST_WORLDS = 1.5, 6
_FEWEST_WINS = 3  # in fewer worlds, it must be ahead in each, and in at least so many
# After each so many worlds, a choice is dropped that trails by so many, or has made no difference.
_WORLDS_TO_DROP, _HOPELESS = 16, 2.5


def searchers(script: Script, rule_of_thumb: RuleOfThumb | None) -> dict[str, Searcher]:
    return {level: Search(script, rule_of_thumb, most) for level, most in _PLAY_OUTS.items()}


class Search(Searcher):
    """One level of a script's bot, which plays out up to `play_outs` rounds for a choice."""

    def __init__(self, script: Script, rule_of_thumb: RuleOfThumb | None, play_outs: int) -> None:
        self._script, self._rule_of_thumb, self._play_outs = script, rule_of_thumb, play_outs

    def has_a_choice(self, prompt: Any) -> bool:
        return bool(isinstance(prompt, Offer) or prompt.forms or prompt.choices[1:])

    def choose(
        self,
        table: Any,
        seat: Seat,
        prompt: Prompt,
        random: Random,
        effort: float = 1,
        time_used: Callable[[], float] = lambda: 0,
    ) -> Move | None:
        assert isinstance(table, ScriptTable)
        is_offer, budget = isinstance(prompt, Offer), int(self._play_outs * effort)
        question = (table.run.wait.offers if is_offer else table.run.wait.questions)[seat]
        choices: list[Move | None] = [*self._choices_of(question, budget, random)]
        choices += [None] * is_offer
        if len(choices) == 1 or budget < 2:
            return random.choice(choices)
        with_a_card = _with_a_card(question, choices)
        knowledge = knowledge_of(table, seat)
        worlds = Guesser(self._script, knowledge, random).worlds(lambda: time_used() < 1)
        if (first := next(worlds, None)) is None:
            return random.choice(with_a_card or choices)
        advised = [] if is_offer else self._advised(first, seat, choices)
        if len(choices) > _MOST_CHOICES:
            choices = [choices[0], *random.sample(choices[1:], _MOST_CHOICES - 1)]
        choices = [*advised[:1], *(choice for choice in choices if choice not in advised[:1])]
        play_outs = PlayOuts(self._script, self._rule_of_thumb, knowledge)
        favoured = [nth for nth, each in enumerate(choices) if each in (advised or with_a_card)]
        comparison = _Comparison(play_outs, seat, choices, random)
        return comparison.best(chain([first], worlds), budget, time_used, favoured)

    def _choices_of(self, question: Question, budget: int, random: Random) -> list[Move]:
        """The seat's prompt has them. The real table tells only which it refuses, as to anyone."""
        choices = [*question.choices]
        for form in question.forms * max(budget // _PLAY_OUTS_FOR_A_FILLING, _FEWEST_FILLINGS):
            fields = form.move | {name: blank.sample(random) for name, blank in form.blanks.items()}
            move = self._script.by_tag[str(fields.pop("t"))](**fields)
            with suppress(IllegalMove):
                question.read(move)
                choices += [move] * (move not in choices)
        return choices or [question.default]

    def _advised(self, world: World, seat: Seat, choices: list[Move | None]) -> list[Move | None]:
        """What the rule of thumb chooses in a guessed world. For a form, that is any filling."""
        guessed: Question | None = world.run.wait.questions.get(seat)
        if not (self._rule_of_thumb and guessed):
            return []
        if (move := self._rule_of_thumb(world.run.round, seat, guessed.moves)) is None:
            return []
        if move in guessed.listed:
            choice = guessed.choices[guessed.listed.index(move)]
            return [choice] if choice in choices else []
        return [each for each in choices if each and tag_of(type(each)) == tag_of(type(move))]


def _with_a_card(question: Question, choices: list[Move | None]) -> list[Move | None]:
    """The choices that play a card, if there are others too, such as to draw or to pass."""
    moves: list[Move] = question.moves
    tags = {tag_of(type(move)) for move in moves if names_a_card(move)}
    found = [choice for choice in choices if choice and tag_of(type(choice)) in tags]
    return [*found] if len(found) < len(choices) else []


class _Comparison:
    """What some choices were worth, each in the same worlds and with the same luck."""

    def __init__(
        self, play_outs: PlayOuts, seat: Seat, choices: list[Move | None], random: Random
    ) -> None:
        self._play_outs, self._seat, self._random = play_outs, seat, random
        self._choices = choices
        self._worths: dict[int, list[float]] = {nth: [] for nth in range(len(choices))}

    def best(
        self,
        worlds: Iterator[World],
        budget: int,
        time_used: Callable[[], float],
        favoured: list[int],
    ) -> Move | None:
        """Successive halving: each stage has the same budget, and half the choices of the last.

        The best of the `favoured` choices stays to the end, and only a clear lead beats it.
        """
        left, kept = [*self._worths], favoured[:1]
        stages = (len(left) - 1).bit_length()
        for stage in range(1, stages + 1):
            for world in islice(worlds, max(budget // stages // len(left), 1)):
                self._play(world, tried := sorted({*left, *kept}))
                kept = self._by_worth([nth for nth in tried if nth in favoured])[:1]
                if (played := len(self._worths[left[0]])) and played % _WORLDS_TO_DROP == 0:
                    left = self._contenders(left)
                if time_used() >= stage / stages or len(left) == 1:
                    break
            left = self._by_worth(left)[: ceil(len(self._choices) / 2**stage)]
            if len(left) == 1:
                break
        is_overruled = not kept or left[0] in favoured or self._lead(left[0], *kept) > _CLEAR_LEAD
        return self._choices[left[0] if is_overruled else kept[0]]

    def _by_worth(self, left: list[int]) -> list[int]:
        return sorted(left, key=lambda nth: -sum(self._worths[nth]))

    def _contenders(self, left: list[int]) -> list[int]:
        best, *others = self._by_worth(left)
        unlike = (nth for nth in others if self._worths[nth] != self._worths[best])
        return [best, *(nth for nth in unlike if self._lead(best, nth) < _HOPELESS)]

    def _play(self, world: World, left: list[int]) -> None:
        seed = self._random.random()
        try:
            picks = [self._pick(world, self._choices[nth]) for nth in left]
        except IllegalMove:
            return  # the seat would have been asked otherwise in that world
        for nth, pick in zip(left, picks, strict=True):
            self._worths[nth].append(self._play_outs.worth(world, pick, Random(seed)))

    def _pick(self, world: World, choice: Move | None) -> Pick | None:
        if choice is None:
            return None
        question = world.run.question_for(self._seat, tag_of(type(choice)))
        if question is None:
            raise IllegalMove("not_asked", "The seat has no question.")
        return pick_of(self._seat, question, world.run.wait, question.read(choice))

    def _lead(self, nth: int, other: int) -> float:
        """Of one choice over another, in standard errors."""
        leads: list[float] = [*map(sub, self._worths[nth], self._worths[other])]
        if len(leads) < _FEWEST_WORLDS:
            return inf if len(leads) >= _FEWEST_WINS and min(leads) > 0 else 0
        return fmean(leads) * sqrt(len(leads)) / (stdev(leads) or 1e-9)
