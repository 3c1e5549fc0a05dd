"""`cardhall schema` on a machine where a studio's games are installed."""

import json
import subprocess

import pytest

from support.eights import SOURCE
from support.processes import ROOT, cardhall

# Its `LastPlay` has the name of one of Bluff's types, and `title` that of a word of JSON Schema.
NINES = SOURCE.replace('name="eights"', 'name="crazy_nines"').replace(
    "class View(hall.View, kw_only=True):\n",
    "class LastPlay(hall.Result):\n    pass\n"
    "class View(hall.View, kw_only=True):\n    title: LastPlay | None = None\n",
)
PROGRAM = """
import type { Games, LastPlay } from "./protocol.js";

export const play: Games["eights"]["moves"] = { t: "play", card: "8H", suit: "C" };
export const reason = (view: Games["crazy_nines"]["view"]) => view.title?.reason;
export const count = (play: LastPlay) => play.count;
// @ts-expect-error Only the other game has it.
export const title = (view: Games["eights"]["view"]) => view.title;
"""


@pytest.fixture(autouse=True)
def _two_games_in_one_package(tmp_path, monkeypatch):
    files = {
        "studio/eights.py": SOURCE,
        "studio/nines.py": NINES,
        "studio-1.0.dist-info/METADATA": "Name: studio",
        "studio-1.0.dist-info/entry_points.txt": (
            "[cardhall.games]\neights = studio.eights:GAME\nnines = studio.nines:GAME"
        ),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_installed_games_are_in_it_under_their_own_names():
    games = json.loads(cardhall("schema").stdout)["games"]

    assert games["eights"]["view"] == {"$ref": "#/$defs/EightsView"}
    assert games["crazy_nines"]["view"] == {"$ref": "#/$defs/CrazyNinesView"}
    assert "record EightsPlay : Move" in cardhall("schema", "--language", "csharp").stdout


def test_their_typescript_compiles(tmp_path):
    (tmp_path / "protocol.d.ts").write_text(cardhall("schema", "--language", "typescript").stdout)
    (tmp_path / "program.ts").write_text(PROGRAM)
    command = ["node", ROOT / "node_modules/typescript/bin/tsc", "--noEmit", "--lib", "es2020"]

    compiled = subprocess.run([*command, "program.ts"], cwd=tmp_path, capture_output=True)

    assert (compiled.returncode, compiled.stdout) == (0, b"")


def test_the_sdks_sources_do_not_depend_on_what_is_installed():
    made = cardhall("schema", "--built-in", "--language", "typescript").stdout

    assert made == (ROOT / "clients/js/cardhall_js/protocol.d.ts").read_text()
