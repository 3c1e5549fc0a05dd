import ast
from pathlib import Path

import pytest

import cardhall_engine
from cardhall_engine import games


def imported_names(folder):
    for path in (Path(games.__file__).parent / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Import():
                    yield from (alias.name for alias in node.names)
                case ast.ImportFrom():
                    yield from (f"{node.module}.{alias.name}" for alias in node.names)
                case ast.Attribute(value=ast.Name(id="cardhall_engine")):
                    yield f"cardhall_engine.{node.attr}"


@pytest.mark.parametrize("folder", ["hearts", "spades", "tricks"])
def test_a_later_game_is_written_with_the_public_kit_alone(folder):
    own = f"cardhall_engine.games.{folder}.", "cardhall_engine.games.tricks."
    names = {name for name in imported_names(folder) if name.startswith("cardhall_engine.")}

    borrowed = {name.removeprefix("cardhall_engine.") for name in names if not name.startswith(own)}

    assert borrowed
    assert borrowed <= set(cardhall_engine.__all__)
