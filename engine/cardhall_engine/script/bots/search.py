"""Chooses a move by playing each choice out in guessed worlds, and dropping the worse ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, islice, takewhile
from random import Random
from statistics import fmean
from typing import Any

from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Result, Searcher
from cardhall_engine.messages import Move, Offer, Pass, Prompt, Seat, tag_of
from cardhall_engine.script.bots.guessing import Guesser, World
from cardhall_engine.script.bots.knowledge import Knowledge, knowledge_of
from cardhall_engine.script.bots.picks import Pick, pick_of
from cardhall_engine.script.questions import Question, random_move
from cardhall_engine.script.round import Round
from cardhall_engine.script.table import Run, Script, ScriptTable

# It is asked in a guessed world, so it may look at any card. None leaves the choice to chance.
RuleOfThumb = Callable[[Round[Any], Seat, list[Any]], Move | None]

_PLAY_OUTS = {"normal": 32, "hard": 512}
_MOST_CHOICES = 24
_TRIES_OF_A_FORM = 12
_GUESSES_FOR_A_WORLD = 40
_LONGEST_PLAY_OUT = 600


def searchers(script: Script, rule_of_thumb: RuleOfThumb | None) -> dict[str, Searcher]:
    return {level: Search(script, rule_of_thumb, most) for level, most in _PLAY_OUTS.items()}


class Search(Searcher):
    """One level of a script's bot, which plays out about `play_outs` rounds for a choice."""

    def __init__(self, script: Script, rule_of_thumb: RuleOfThumb | None, play_outs: int) -> None:
        self._script, self._rule_of_thumb, self._play_outs = script, rule_of_thumb, play_outs
        self._quiet = script._replace(setup=script.setup._replace(is_quiet=True))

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
        is_offer = isinstance(prompt, Offer)
        question = (table.run.wait.offers if is_offer else table.run.wait.questions)[seat]
        choices: list[Move | None] = [*self._choices_of(question, random), *[None] * is_offer]
        budget = int(self._play_outs * effort)
        if len(choices) == 1 or budget < 2:
            return random.choice(choices)
        return self._best(knowledge_of(table, seat), choices, budget, random, time_used)

    def _best(
        self,
        knowledge: Knowledge,
        choices: list[Move | None],
        budget: int,
        random: Random,
        time_used: Callable[[], float],
    ) -> Move | None:
        """Successive halving: each stage has the same budget, and half the choices of the last."""
        worlds = takewhile(lambda _: time_used() < 1, self._worlds(knowledge, random))
        totals = dict.fromkeys(range(len(choices)), 0.0)
        stages = (len(choices) - 1).bit_length()
        for _ in range(stages):
            for world in islice(worlds, max(budget // stages // len(totals), 1)):
                seed = random.random()  # the same luck for each choice
                try:
                    picks = {nth: _picked(world, knowledge.seat, choices[nth]) for nth in totals}
                except IllegalMove:
                    continue  # the seat would have been asked otherwise in that world
                for nth, pick in picks.items():
                    totals[nth] += self._play_out(knowledge, world, pick, Random(seed))
            ranked = sorted(totals, key=totals.__getitem__, reverse=True)
            totals = {nth: totals[nth] for nth in ranked[: (len(ranked) + 1) // 2]}
        return choices[next(iter(totals))]

    def _worlds(self, knowledge: Knowledge, random: Random) -> Iterator[World]:
        """Once new ones are hard to find, it goes through those that it has."""
        guesser, found = Guesser(self._script, knowledge, random), []
        while world := next(
            filter(None, (guesser.guess() for _ in range(_GUESSES_FOR_A_WORLD))), None
        ):
            found.append(world)
            yield world
        while found:
            yield from found

    def _play_out(
        self, knowledge: Knowledge, world: World, pick: list[Pick], random: Random
    ) -> float:
        run = Run(self._quiet, world.deal, knowledge.options, world.match)
        run.resume(None)
        for answer in *world.answers, *pick:
            run.resume(answer.answer(run.wait) if isinstance(answer, Pick) else answer)
        for steps in count():
            if run.result or steps == _LONGEST_PLAY_OUT:
                break
            run.resume(self._next_answer(run, random))
        return self._worth(knowledge, run.result) if run.result else 0

    def _next_answer(self, run: Run, random: Random) -> Any:
        wait = run.wait
        if wait.shuffle:
            return random.sample(wait.shuffle, len(wait.shuffle))
        if not wait.questions:
            return None
        seat, (moves, judge) = next(iter(wait.questions.items()))
        if self._rule_of_thumb and (move := self._rule_of_thumb(run.round, seat, moves)):
            return seat, random_move([move], judge, random)
        if type(moves[0]) is Pass and random.random() < 0.5:
            return seat, moves[0]
        return seat, random_move(moves, judge, random)

    def _worth(self, knowledge: Knowledge, result: Result) -> float:
        """How far the seat's side is ahead of the others. A win breaks a tie."""
        seat, match = knowledge.seat, knowledge.match
        (side,) = (team for team in match.teams(knowledge.options) if seat in team)
        others = [result.scores[other] for other in match.seats if other not in side]
        lead = result.scores[seat] - (fmean(others) if others else 0)
        return (-lead if self._script.setup.lowest_wins else lead) + (seat in result.winners) / 8

    def _choices_of(self, question: Question, random: Random) -> list[Move]:
        """As on the wire, where they tell nothing that the seat was not sent."""
        choices = [*question.choices]
        for form in question.forms * _TRIES_OF_A_FORM:
            fields = form.move | {name: blank.sample(random) for name, blank in form.blanks.items()}
            move = self._script.by_tag[str(fields.pop("t"))](**fields)
            with suppress(IllegalMove):
                question.read(move)
                choices += [move] * (move not in choices)
        if len(choices) > _MOST_CHOICES:
            choices = [choices[0], *random.sample(choices[1:], _MOST_CHOICES - 1)]
        return choices or [question.default]


def _picked(world: World, seat: Seat, choice: Move | None) -> list[Pick]:
    if choice is None:
        return []
    run = world.run
    question = run.question_for(seat, tag_of(type(choice)))
    return [pick_of(seat, question, run.wait, question.read(choice))]
