"""`cardhall schema`: prints the types of the protocol and of games."""

import json
from enum import StrEnum, auto
from typing import Annotated

from typer import Option

from cardhall_engine.registry import GAMES, game_from, load_installed
from cardhall_server.cli.schema import csharp, typescript
from cardhall_server.cli.schema.export import export


class Language(StrEnum):
    """The choices of `--language`."""

    JSON = auto()
    TYPESCRIPT = auto()
    CSHARP = auto()


def schema(
    language: Annotated[Language, Option(case_sensitive=False)] = Language.JSON,
    built_in: Annotated[bool, Option("--built-in", help="Omit installed games.")] = False,
    game: Annotated[
        list[str] | None,
        Option("--game", metavar="GAME", help="Only this one: a name, or MODULE:NAME. Repeatable."),
    ] = None,
) -> None:
    """Print the protocol's and the games' types: as JSON Schema, or as code for an SDK."""
    if not (built_in or game):
        load_installed()
    # The C# takes the place of the SDK's own file, and the SDK needs the built-in games' types.
    games = dict(GAMES) if not game or language is Language.CSHARP else {}
    games |= {each.name: each for each in map(game_from, game or ())}
    match language:
        case Language.TYPESCRIPT:
            print(typescript.typescript(export(games.values(), typescript.TAKEN_NAMES)))
        case Language.CSHARP:
            print(csharp.csharp(export(games.values(), csharp.TAKEN_NAMES)))
        case Language.JSON:
            print(json.dumps(export(games.values()), indent=2))
