"""The game checker behind `cardhall check`, which plays many rounds to find bugs in a game."""

from collections.abc import Callable
from random import Random
from typing import Any

from cardhall_engine.checking.fault import Fault
from cardhall_engine.checking.playthrough import Playthrough
from cardhall_engine.game import Game
from cardhall_engine.options import Options
from cardhall_engine.parsing import choices_in, fields_of, read_options
from cardhall_engine.selfplay import MOST_MOVES

__all__ = ["Fault", "check"]


def check(
    game: Game, rounds: int = 2000, seed: int = 0, *, progress: Callable[[], Any] = lambda: None
) -> list[str]:
    """Test a game by playing one round for each seed from `seed` on.

    Raises the `Fault` that took the fewest moves. Otherwise returns the names of the moves and
    events that never came up, and so went unchecked.
    """
    untried: set[type] = {*game.moves, *game.events}
    shortest: Fault | None = None
    for number in range(seed, seed + rounds):
        random = Random(number)
        try:
            playthrough = Playthrough(game, _random_options(game, random), number, random)
            playthrough.run(MOST_MOVES if shortest is None else shortest.moves - 1)
            untried -= playthrough.seen_types
        except Fault as fault:
            if shortest is None or fault.moves < shortest.moves:
                shortest = fault
            if fault.moves in (0, MOST_MOVES):
                break
        progress()
    if shortest:
        raise shortest
    return sorted(kind.__name__ for kind in untried)


def _random_options(game: Game, random: Random) -> Options:
    """Choose options: half of the time the defaults, else any that a client could ask for."""
    chosen = {
        field.encode_name: random.choice(choices)
        for field in fields_of(game.options)
        if field.name == "seats" or field.name not in Options.__struct_fields__
        if (choices := choices_in(field.type))
    }
    try:
        return read_options(game, chosen if random.random() < 0.5 else {})
    except ValueError:
        return game.options()
