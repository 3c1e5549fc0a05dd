"""Makes a game from another's source, with some of it changed."""

import sys
from pathlib import Path
from types import ModuleType

_TWINS = Path(__file__).with_name("twins.py").read_text()


def twins(*changes, module="planted"):
    """With each pair of `changes` as a text in its source, and what is to stand there instead."""
    source = _TWINS
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    sys.modules[module] = ModuleType(module)
    exec(source, vars(sys.modules[module]))
    return sys.modules[module].GAME
