"""Checks that another node could carry on a round from what a room stores."""

from functools import cache, reduce
from operator import or_
from typing import Any

from msgspec import ValidationError, msgpack, structs

from cardhall_engine.checking.fault import Fault
from cardhall_engine.driver import Driver
from cardhall_engine.game import Game
from cardhall_engine.loop import match_after, totals_after
from cardhall_engine.match import Match
from cardhall_engine.messages import Event, Pause, Prompt, Shuffle
from cardhall_engine.script.table import RulesChanged

_CHECKPOINT_STEPS = 8


class Replica:
    """A round's table and match as another node would have them: made of what was stored."""

    def __init__(self, driver: Driver, match: Match) -> None:
        """`match` is a stored copy from before the deal."""
        self._driver, self._match, self._steps = driver, match, 0
        self._checkpoint_step = 0
        self._table = driver.game.begin(driver.deal, stored(match), driver.options)

    def check_step(self, events: list[Event]) -> None:
        driver = self._driver
        prompts = [prompt for prompt in driver.prompts if not isinstance(prompt, Pause | Shuffle)]
        for event in _read_back([*events, *prompts], _journal_decoder(driver.game)):
            if not isinstance(event, Prompt):
                self._table.evolve(event)
        if self._steps == self._checkpoint_step:
            # Reading a script's table plays its round again, so that is done ever more seldom.
            self._checkpoint_step += _CHECKPOINT_STEPS + self._steps * driver.game.is_script
            self._table = _read_back(self._table, _decoder(driver.game.table))
        self._steps += 1
        self.check_table("Change the table in `evolve` alone, and hold to its fields' types.")
        match = self._match
        if driver.result:
            match = match_after(match, self._table, totals_after(match.totals, driver.result))
        _compare(driver.match, match, "Change the match in `carry_over` alone, with no chance.")

    def check_table(self, advice: str) -> None:
        if self._driver.game.is_script and self._driver.table != self._table:
            raise RulesChanged
        _compare(self._driver.table, self._table, advice)


def stored(match: Match) -> Match:
    """The match as it is read back from a checkpoint."""
    copy: Match = _read_back(match, _decoder(type(match)))
    _compare(match, copy, f"Hold to the types of {type(match).__name__}'s fields.")
    return copy


def differing_fields(one: Any, other: Any) -> dict[str, Any]:
    return {
        name: value for name, value in structs.asdict(one).items() if value != getattr(other, name)
    }


def _compare(live: Any, copy: Any, advice: str) -> None:
    if live != copy:
        name, value = next(iter(differing_fields(live, copy).items()))
        both = f"`{name}` is {value!r:.200}, but from the store {getattr(copy, name)!r:.200}"
        raise Fault("journal", f"{both}. {advice}")


def _read_back(value: Any, decoder: msgpack.Decoder[Any]) -> Any:
    try:
        return decoder.decode(msgpack.encode(value))
    except (ValidationError, TypeError, OverflowError) as error:
        if isinstance(error.__cause__, RulesChanged):
            raise error.__cause__ from None
        what = "What" if isinstance(value, list) else f"The {type(value).__name__} that"
        raise Fault("journal", f"{what} was stored can't be read back: {error}.") from None


@cache
def _decoder(kind: Any) -> msgpack.Decoder[Any]:
    try:
        return msgpack.Decoder(kind)
    except TypeError as error:
        raise Fault("journal", f"What was stored can't be read back: {error}.") from None


@cache
def _journal_decoder(game: Game) -> msgpack.Decoder[Any]:
    return _decoder(list[reduce(or_, (*game.events, *game.prompts))])  # type: ignore[misc]
