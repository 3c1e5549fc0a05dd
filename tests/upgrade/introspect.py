"""Prints an installation's commands and Python interfaces as JSON.

It is run as a script by that installation's own interpreter, and imported by nothing.
"""

import ast
import inspect
import io
import json
import pkgutil
import re
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module
from importlib.metadata import entry_points


def help_of(*command):
    (program,) = entry_points(group="console_scripts", name="cardhall")
    sys.argv = ["cardhall", *command, "--help"]
    with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
        program.load()()
    return output.getvalue()


def entries_under(heading, help):
    """Each entry's first column, and the rest of it."""
    section = re.search(rf"^{heading}:\n((?: .*\n)+)", help, re.M)
    return re.findall(r"^  (\S+(?: \S+)*)(.*(?:\n   .*)*)", section[1] if section else "", re.M)


def commands(*command):
    help = help_of(*command)
    found = {name: commands(*command, name) for name, _ in entries_under("Commands", help)}
    for position, (_, text) in enumerate(entries_under("Arguments", help), 1):
        found[f"argument {position}"] = notes_in(text)
    for usage, text in entries_under("Options", help):
        choices = re.findall(r"[\w-]+(?=[|>])", usage) if "|" in usage else ()
        notes = notes_in(text) | {"choices": dict.fromkeys(choices, True)}
        notes["takes a value"] = not usage.split()[-1].startswith("-")
        found |= dict.fromkeys(re.findall(r"(?<!\S)-[\w-]+", usage), notes)
    return found


def notes_in(text):
    """What ends an entry, like `[env var: CARDHALL_PORT; default: 8000; 0<=x<=65535]`."""
    brackets = re.search(r"\[([^\[]*)\]$", " ".join(text.split()))
    notes = {"default": None, "required": False}
    for note in brackets[1].split("; ") if brackets else ():
        name, _, value = note.partition(": ")
        notes[name] = value or True
    return notes


def exports(package):
    module = import_module(package)
    return {name: describe(getattr(module, name)) for name in module.__all__}


def describe(thing):
    """A function's parameters, or a class's parameters and public attributes."""
    found = {}
    if inspect.isclass(thing) or inspect.isfunction(thing):
        with suppress(ValueError):  # some built-in classes have no signature
            for position, parameter in enumerate(inspect.signature(thing).parameters.values()):
                notes = found[f"({parameter.name})"] = {
                    "position": None if parameter.kind >= parameter.KEYWORD_ONLY else position
                }
                # So a default may be added, but neither changed nor removed.
                if parameter.default is not parameter.empty:
                    notes["default"] = parameter.default
    if inspect.isclass(thing):
        for name in filter(is_public, dir(thing)):
            member = getattr(thing, name, None)
            found[name] = describe(member) if inspect.isfunction(member) else {}
    return found


def game_modules():
    games = import_module("cardhall_engine.games")
    modules = pkgutil.walk_packages(games.__path__, f"{games.__name__}.")
    return {module.name: names_defined_in(import_module(module.name)) for module in modules}


def names_defined_in(module):
    """With those that it exports, but not those that it merely imports."""
    names = list(getattr(module, "__all__", ()))
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for target in getattr(statement, "targets", None) or [statement.target]:
                names += (node.id for node in ast.walk(target) if isinstance(node, ast.Name))
    return dict.fromkeys(filter(is_public, names), True)


def is_public(name):
    return not name.startswith("_")


if __name__ == "__main__":
    packages = "cardhall_engine", "cardhall_client", "cardhall_server.app"
    surface = {"commands": commands(), **{name: exports(name) for name in packages}}
    print(json.dumps(surface | game_modules(), default=lambda value: type(value).__name__))
