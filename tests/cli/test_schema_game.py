"""`cardhall schema --game`: a studio's types compile, beside the SDKs."""

import json
import re
import shutil
import subprocess

import pytest

from cardhall_server.cli.schema.csharp import TAKEN_NAMES
from support.processes import ROOT, cardhall

# It has a built-in game's name, and its values have names that the protocol and the SDKs use.
HEARTS = """
from dataclasses import replace
from enum import Enum
from typing import Literal

import cardhall_engine as hall
from support import colours
from msgspec import Struct

class Suit(Enum):
    SPADES = "S"

class Room(Struct):
    room: int
    type: Suit = Suit.SPADES

class Offer(Struct):
    value: tuple[int, int]
    rooms: tuple[Room, ...] = ()

class Record(Struct, tag_field="t", tag="record"):
    best: "Record | None" = None

class Trade(hall.Move, tag="trade"):
    offers: list[Offer]
    how: Literal["open", "blind"] = "open"

class Snap(hall.Offer, tag="snap", kw_only=True):
    worth: int

class MatchOver(hall.Event, tag="record_set"):
    record: Record

class View(hall.View, kw_only=True):
    bids: dict[int, Offer] = {}
    pair: tuple[str, int] | None = None

GAME = replace(
    colours.GAME, name="hearts", version=2, view=View, moves=(Trade,), events=(MatchOver,),
    prompts=(hall.YourTurn, Snap),
)
"""
GAMES = "--game", "studio:GAME", "--game", "gin_rummy:GAME", "--game", "support.colours:GAME"
GAMES += "--game", "durak:GAME", "--game", "duel:GAME"
TYPESCRIPT = """
import { connect } from "./cardhall_js/index.js";
import type { Games } from "./games.js";

declare module "./cardhall_js/index.js" {
  interface OwnGames extends Games {}
}

const client = await connect("localhost:8000");
const gin = await client.quickMatch("gin_rummy", { target: 50 });
gin.on("your_turn", (turn) =>
  gin.move(turn, { t: "lay_down", lay_offs: [{ cards: [], onto: 0 }] }));
// @ts-expect-error Melds are lists of cards.
gin.move({ prompt: 1 }, { t: "knock", card: "KS", melds: ["AS"] });

const colours = await client.quickMatch("colours");
colours.on("offer", (offer) => colours.move(offer, { t: "call" }));

const durak = await client.quickMatch("durak");
durak.on("your_turn", (turn) =>
  durak.move(turn, turn.choices[0] ?? { t: "attack", cards: ["6S"] }));
// @ts-expect-error That is the duel's attack.
durak.move({ prompt: 1 }, { t: "attack", card: "6S" });

const hearts = await client.quickMatch("hearts");
hearts.on("snap", (snap) =>
  hearts.move(snap, { t: "trade", offers: [{ value: [snap.worth, 1] }] }));
export const count: number | undefined = hearts.state.view?.pair?.[1];
// @ts-expect-error That is a move of the built-in game.
hearts.move({ prompt: 1 }, { t: "pass_cards", cards: [] });
"""
CSHARP = """
using System.Threading.Tasks;
using Cardhall;

internal static class Game
{
    public static Task LayDown(Room room, YourTurn turn, GinRummyView view) => room.MoveAsync(
        turn,
        new GinRummyLayDown
        {
            Melds = view.Melds,
            LayOffs = new[] { new LayOff { Cards = new[] { "4S" }, Onto = 0 } },
        });

    public static Task Trade(Room room, HeartsSnap snap) => room.MoveAsync(
        snap,
        new HeartsTrade { Offers = new[] { new StudioOffer { Value = new[] { snap.Worth, 1 } } } });

    public static Task Beat(Room room, ScriptYourTurn turn, ScriptView view) =>
        room.MoveAsync(turn, new DurakBeat { Card = view.Hand![0], Attack = "6S" });

    public static int Pot(HoldemView view) => view.Pot + view.Blinds[1];
}
"""
PROJECT = """
<Project Sdk="Microsoft.NET.Sdk">
  <Import Project="{unity}/Dotnet~/Directory.Build.props" />
  <ItemGroup>
    <Compile Include="{unity}/Core/**/*.cs" Exclude="{unity}/Core/Wire/Protocol.g.cs" />
  </ItemGroup>
</Project>
"""


@pytest.fixture(autouse=True)
def _the_studios_games(tmp_path, monkeypatch):
    (tmp_path / "studio.py").write_text(HEARTS)
    folders = tmp_path, ROOT / "tests", ROOT / "examples/gin_rummy", ROOT / "examples"
    monkeypatch.setenv("PYTHONPATH", ":".join(map(str, folders)))


def written(language):
    run = cardhall("schema", *GAMES, "--language", language)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_it_has_only_the_game_that_is_named():
    schema = json.loads(cardhall("schema", "--game", " Holdem").stdout)

    assert schema["game_ids"] == {"holdem": "cardhall:holdem@1"}
    assert schema["games"]["holdem"]["view"] == {"$ref": "#/$defs/HoldemView"}


def test_a_game_that_is_not_there_gets_one_line():
    run = cardhall("schema", "--game", "go")

    (line,) = run.stderr.splitlines()
    assert (run.returncode, run.stdout, "hearts" in line) == (1, "", True)


def test_the_typescript_compiles_and_comes_before_the_built_in_games(tmp_path):
    shutil.copytree(ROOT / "clients/js", tmp_path, dirs_exist_ok=True)
    (tmp_path / "games.d.ts").write_text(written("typescript"))
    (tmp_path / "program.ts").write_text(TYPESCRIPT)
    flags = [
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "--lib",
        "es2022",
    ]
    command = ["node", ROOT / "node_modules/typescript/bin/tsc", *flags, "program.ts"]

    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (compiled.returncode, compiled.stdout) == (0, "")


def test_the_csharp_compiles_in_place_of_the_sdks_own(tmp_path):
    (tmp_path / "Protocol.g.cs").write_text(code := written("csharp"))
    (tmp_path / "Game.cs").write_text(CSHARP)
    (tmp_path / "Game.csproj").write_text(PROJECT.format(unity=ROOT / "clients/unity"))
    flags = [f"-p:ArtifactsPath={tmp_path}/built", "-p:RunAnalyzers=false", "--verbosity", "quiet"]
    command = [ROOT / "tests/unity/dotnet", "build", tmp_path / "Game.csproj", *flags]

    built = subprocess.run(command, capture_output=True, text=True)

    assert built.returncode == 0, built.stdout
    assert '"hearts@2" => new HeartsView()' in code


def test_no_type_of_a_studios_can_take_the_name_of_one_of_the_csharp_sdks():
    files = [
        path for part in ("Core", "Unity") for path in (ROOT / "clients/unity" / part).rglob("*.cs")
    ]
    source = "".join(path.read_text() for path in files if not path.name.endswith(".g.cs"))

    names = set(re.findall(r"\b(?:class|record|struct|enum|interface) ([A-Z]\w+)", source))

    assert "Room" in names
    assert names <= set(TAKEN_NAMES)
