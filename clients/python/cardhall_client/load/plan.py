"""The settings of a load test."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cardhall_engine.game import Game
from cardhall_engine.registry import GAMES, BadGame, game_from


class CannotLoad(Exception):
    """A load test can't start; the message is one line, for the user."""


def options_in(text: str) -> dict[str, Any]:
    """The NAME=VALUE pairs of `--options`, here and in `cardhall simulate`."""
    # No name begins with a digit, so the 000 of stack=10,000 stays with its value.
    pairs = re.findall(r"[^,\s]+(?:[,\s]+\d[^,\s]*)*", re.sub(r"\s*=\s*", "=", text))
    return dict(pair.partition("=")[::2] for pair in pairs)


def _number(help: str, min: float = 0) -> Any:
    return Option(help=help, min=min, max=10**6, metavar="N")


@dataclass(frozen=True)
class Plan:
    """The settings of a load test, from which the flags of `cardhall load` are made."""

    url: Annotated[
        str | None,
        Argument(
            envvar="CARDHALL_URL",
            metavar="URL",
            show_default=False,
            help="The server. Without one, a --dev server is started, set by CARDHALL_* variables.",
        ),
    ] = None
    game: Annotated[str, Option(help=f"{', '.join(GAMES)}, or your own.", metavar="NAME")] = "bluff"
    tables: Annotated[int, _number("Tables, each with a socket for every seat.", min=1)] = 50
    seconds: Annotated[float, _number("How long to measure, once all are seated.", min=0.1)] = 10
    think_ms: Annotated[float, _number("The mean time between a table's moves; 0 is flat out.")] = 0
    ramp_seconds: Annotated[
        float | None, _number("Seat the tables over this long; by default, 150 a second.")
    ] = None
    processes: Annotated[int, _number("Processes that share the tables.", min=1)] = 1
    tokens: Annotated[
        Path | None, Option(help="Sign in with these, one a line, not as guests.", metavar="FILE")
    ] = None
    json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False
    options: Annotated[
        str, Option(metavar="NAME=VALUE", help="The tables', such as seats=6,match_rounds=10.")
    ] = ""

    @property
    def table_options(self) -> dict[str, Any]:
        return options_in(self.options.lower())

    @property
    def rules(self) -> Game | None:
        """None for a game that is named, and left to the server at `url` to know."""
        try:
            return game_from(self.game)
        except BadGame:
            if self.url and ":" not in self.game:
                return None
            raise

    @property
    def ramp(self) -> float:
        return self.tables / 150 if self.ramp_seconds is None else self.ramp_seconds

    def logins(self, seats: int) -> list[str]:
        """A token for each seat of each table; "" for a guest."""
        needed = self.tables * seats
        if self.tokens is None:
            return [""] * needed
        try:
            lines = self.tokens.read_text("utf-8-sig").splitlines()
        except (OSError, ValueError) as error:
            raise CannotLoad(f"Can't read --tokens as text in UTF-8: {error}") from None
        # The last word, as a line may have been copied from a header: "Bearer ...".
        tokens = list(dict.fromkeys(line.split()[-1] for line in lines if line.strip()))
        if len(tokens) < needed:
            raise CannotLoad(
                f"{self.tables} tables need {needed} different tokens, one for each player, and "
                f"{self.tokens} has {len(tokens)}."
            )
        return tokens


@dataclass(frozen=True)
class Lineup:
    """What a load test plays, and who sits at its tables."""

    game: str
    seats: int
    logins: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    moves: dict[str, Any] = field(default_factory=dict)  # the JSON Schema of each kind
