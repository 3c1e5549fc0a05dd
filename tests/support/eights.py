"""The game in `table_eights.py`, with faults planted in it."""

import sys
from pathlib import Path
from types import ModuleType

SOURCE = Path(__file__).with_name("table_eights.py").read_text()
PYPROJECT = """\
[project]
name = "eights"
version = "1.0"

[project.entry-points."cardhall.games"]
eights = "eights:GAME"

[tool.setuptools]
py-modules = ["eights"]
"""


def eights(*changes):
    """With each pair of `changes` as a text in its source, and what is to stand there instead."""
    source = SOURCE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1
        source = source.replace(old, new)
    module = sys.modules["eights"] = ModuleType("eights")
    exec(source, vars(module))
    return module.GAME
