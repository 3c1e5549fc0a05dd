"""The command `scripts/bench instructions`."""

import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from cardhall_engine.registry import GAMES
from instructions.tables import instructions_a_move


def main(
    revision: Annotated[str, typer.Argument(help="A git revision to compare with.")] = "",
    game: Annotated[str, typer.Option(help="Only these games, as a,b.")] = "",
    moves: Annotated[int, typer.Option(min=1, help="Counted in each game.")] = 3000,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Count the server's machine instructions for a move of each game.

    The count runs from a frame's bytes to the bytes that are written to sockets and to Redis. It
    leaves out the kernel, Redis itself, and what a node does on a clock.
    """
    games = game.lower().replace(",", " ").split() or [*GAMES]
    if unknown := set(games) - GAMES.keys():
        raise typer.BadParameter(f"There is no game {min(unknown)}. Choose of {', '.join(GAMES)}.")
    others = [_python_of(revision)] if revision else []
    now, *earlier = _count([Path(sys.executable), *others], games, moves)
    result: dict[str, object] = {"per_move": now}
    lines = [f"{name:10}{count:9,}" for name, count in now.items()]
    if earlier:
        then = earlier[0]
        ratios = {name: round(now[name] / then[name], 3) for name in then}
        result |= {"revision": revision, "per_move_at_revision": then, "to_revision": ratios}
        lines = [
            f"{line}  {ratios[name]:.3f} of the {then[name]:,} at {revision}"
            if name in then
            else f"{line}  not in {revision}"
            for line, name in zip(lines, games, strict=True)
        ]
    print(json.dumps(result) if as_json else "\n".join(lines))


def _python_of(revision: str) -> Path:
    install = subprocess.run(
        ["scripts/install-revision", revision], stdout=subprocess.PIPE, text=True
    )
    if install.returncode:
        raise typer.Exit(2)
    return Path(install.stdout.strip(), "bin/python")


def _count(pythons: list[Path], games: list[str], moves: int) -> list[dict[str, int]]:
    """For each Python, the count by game. Other work doesn't change a count, so all cores work."""
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = zip(*product(pythons, games, [moves]), strict=True)
        counts = pool.map(instructions_a_move, *jobs)
        return [{game: count for game in games if (count := next(counts))} for _ in pythons]


app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(main)
app(prog_name="scripts/bench instructions")
