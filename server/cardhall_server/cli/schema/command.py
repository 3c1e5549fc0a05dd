"""`cardhall schema`."""

import json
from collections.abc import Callable
from enum import StrEnum, auto
from functools import partial
from typing import Annotated

import typer

from cardhall_engine.registry import GAMES
from cardhall_server.cli.schema.csharp import csharp
from cardhall_server.cli.schema.export import Json, export
from cardhall_server.cli.schema.typescript import typescript


class Language(StrEnum):
    """The choices of `--language`."""

    JSON = auto()
    TYPESCRIPT = auto()
    CSHARP = auto()


_WRITERS: dict[Language, Callable[[Json], str]] = {
    Language.JSON: partial(json.dumps, indent=2),
    Language.TYPESCRIPT: typescript,
    Language.CSHARP: csharp,
}


def schema(
    language: Annotated[Language, typer.Option(case_sensitive=False)] = Language.JSON,
) -> None:
    """Print the protocol's and built-in games' types: as JSON Schema, or as code for an SDK."""
    # Installed games are left out, or the SDKs' sources would differ from machine to machine.
    print(_WRITERS[language](export(GAMES.values())))
