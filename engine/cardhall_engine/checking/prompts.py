"""Checks that a room could do what a table's prompts and events ask of it."""

from collections import Counter
from typing import Any

from msgspec import ValidationError

from cardhall_engine.checking.fault import Fault, as_text
from cardhall_engine.driver import Driver
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Game
from cardhall_engine.messages import Offer, Pause, Prompt, Shuffle, Shuffled, tag_of
from cardhall_engine.parsing import default_of, moves_of


def check_events(game: Game, events: Any, source: str) -> None:
    if not isinstance(events, list) or any(type(event) not in game.events for event in events):
        raise Fault("crash", f"{source} must give a list of the game's `events`, not {events}.")


def check_prompts(driver: Driver) -> None:
    prompts = driver.prompts
    awaited = [prompt for prompt in prompts if not isinstance(prompt, Offer)]
    if any(isinstance(prompt, Pause | Shuffle) for prompt in awaited):
        if awaited != prompts[:1]:
            raise Fault("crash", "A `Pause` or `Shuffle` comes first, and only offers may follow.")
        _check_automatic(driver.game, awaited[0])
    elif not any(prompt.to for prompt in awaited):
        raise Fault("endless", "The round has no result, and nobody is asked to move.")
    offered = Counter(seat for each in prompts if isinstance(each, Offer) for seat in each.to)
    for seat, count in offered.items():
        if count > 1:
            raise Fault(
                "crash", f"Seat {seat} has {count} offers. Give it one, with all its moves."
            )
    for prompt in prompts:
        if not isinstance(prompt, Pause | Shuffle):
            _check_prompt(driver, prompt)


def _check_automatic(game: Game, prompt: Prompt) -> None:
    if isinstance(prompt, Pause):
        check_events(game, prompt.then, "A pause's `then`")
        if not prompt.then or not prompt.length >= 0:
            raise Fault("crash", "A `Pause` needs events in `then`, and a `length` of 0 or more.")
    elif Shuffled not in game.events:
        raise Fault("crash", "A game that asks for a `Shuffle` lists `Shuffled` in its `events`.")


def _check_prompt(driver: Driver, prompt: Prompt) -> None:
    game = driver.game
    if unknown := set(prompt.moves) - moves_of(game).keys():
        raise ValueError(f"a prompt's `moves` is a tuple of tags, and {min(unknown)!r} is none")
    if type(prompt) not in game.prompts:
        raise ValueError(f"{type(prompt).__name__} is not among the game's `prompts`")
    if not set(prompt.to) <= set(driver.match.seats):
        raise ValueError(f"a prompt is `to` {prompt.to}, but the seats are {driver.match.seats}")
    if isinstance(prompt, Offer):
        return
    try:
        default = default_of(game, prompt)
        if tag_of(type(default)) not in prompt.moves:
            raise IllegalMove("wrong_move", "It is not among the prompt's `moves`.")
        for seat in prompt.to:
            driver.table.decide(seat, default)
    except (IllegalMove, ValidationError, AttributeError) as refusal:
        whose = f"Seat {prompt.to[0]}'s default, {as_text(prompt.default)},"
        raise Fault("illegal_default", f"{whose} is refused: {refusal}") from None
