"""Redis calls, and the Lua scripts that most of them run."""

import hashlib
from collections.abc import Sequence
from importlib.resources import files

Word = bytes | str | int
# A command's words. Its key, or a script's first key, tells which server it is for.
Call = tuple[Word, ...]

# The calls that give a server every script.
LOAD_SCRIPTS: list[Call] = []


class Script:
    """Lua files, joined. Calling it makes the `Call` that runs it."""

    def __init__(self, *names: str, flags: str = "allow-oom") -> None:
        """By default it may write past `maxmemory`: only rooms that go on to close free any."""
        folder = files(__package__) / "lua"
        source = "".join((folder / f"{name}.lua").read_text() for name in names)
        source = f"#!lua flags={flags}\n{source}" if flags else source
        self._digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        LOAD_SCRIPTS.append(("SCRIPT", "LOAD", source))

    def __call__(self, keys: Sequence[str], *args: Word) -> Call:
        return ("EVALSHA", self._digest, len(keys), *keys, *args)


def key_of(call: Call) -> str:
    return str(call[3] if call[0] == "EVALSHA" else call[1])
