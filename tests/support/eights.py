"""The game in docs/your-own-game.md."""

import re
import sys
from types import ModuleType

from support.processes import ROOT

_DOC = (ROOT / "docs/your-own-game.md").read_text()
SOURCE = re.search("```python\n(.*?)```", _DOC, re.S)[1]
PYPROJECT = re.search("```toml\n(.*?)```", _DOC, re.S)[1]


def eights(*changes):
    """With each pair of `changes` as a text in its source, and what is to stand there instead."""
    source = SOURCE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1
        source = source.replace(old, new)
    module = sys.modules["eights"] = ModuleType("eights")
    exec(source, vars(module))
    return module.GAME
