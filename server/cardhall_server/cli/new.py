"""`cardhall new NAME`: a folder with a working game, its tests and its package file."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Annotated

from typer import Argument

from cardhall_engine.registry import GAMES, BadGame

_TEMPLATE = Path(__file__).with_name("template")


def new(typed: Annotated[str, Argument(metavar="NAME", help="Such as crazy_eights.")]) -> None:
    """Make a folder with a small game to start from, its tests and its package file."""
    name = re.sub(r"[\s-]+", "_", typed.strip().lower())
    if not re.fullmatch("[a-z][a-z0-9_]{0,31}", name):
        raise BadGame("A game's name has up to 32 letters from a to z, digits and underscores.")
    folder = Path(name)
    if folder.exists():
        raise BadGame(f"{folder.absolute()} is there already. Choose another name.")
    if name in (*GAMES, "game") or keyword.iskeyword(name):
        raise BadGame(f"Python or Cardhall has a use for the name {name}. Choose another.")
    if module := find_spec(name):
        raise BadGame(f"There is a module {name} already ({module.origin}). Choose another name.")
    values = {"name": name, "title": name.replace("_", " ").title()}
    try:
        folder.mkdir()
    except OSError as error:
        raise BadGame(f"Can't make {folder.absolute()}: {error.strerror}.") from None
    for source in _TEMPLATE.glob("*.txt"):
        text = Template(source.read_text(encoding="utf-8")).substitute(values)
        (folder / source.stem.replace("NAME", name)).write_text(text, encoding="utf-8")
    print(f"The rules are in {folder / name}.py. To play them while you edit:\n")
    print(f"    cd {name}\n    cardhall serve --dev --reload --game {name}:GAME")
