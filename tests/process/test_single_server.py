"""A server with no Redis, as a process: killed, stopped, started twice, and on a full disk."""

import asyncio
import os
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from openskill.models import BradleyTerryFull

from cardhall_server.app import Settings, create_app
from support.calls import ADMIN_TOKEN
from support.live import finish, status_of
from support.processes import ROOT, cardhall, free_port, full_disk
from support.servers import stock_server
from support.waiting import until
from support.wire import NO_CLOCKS, Table

SHORT = {"seats": 2, "hand_size": 3, "match_rounds": 1}


@pytest.fixture
def script(tmp_path):
    """scripts/serve, in a checkout of its own that is installed already."""
    (scripts := tmp_path / "checkout/scripts").mkdir(parents=True)
    shutil.copy(ROOT / "scripts/serve", scripts)
    (scripts / "install").symlink_to(shutil.which("true"))
    (scripts.parent / ".venv").symlink_to(Path(sys.executable).parents[1])
    # It adds the word `serve` itself.
    return ["sh", "-c", f'exec {scripts}/serve "$@"']


async def rated_table(server, live, caller, game, **options):
    table = Table([await live.player(server) for _ in range(options.get("seats", 4))])
    asked = {"game": game, "players": [player.id for player in table], "ref": "r", "rated": True}
    options = NO_CLOCKS | {"object_seconds": None, "pause_seconds": 0, **options}
    table.room = (await caller(server, ADMIN_TOKEN).do("/api/rooms", options=options, **asked))[
        "room"
    ]
    for player in table:
        await player.do("join", room=table.room, ready=True)
    for player in table:
        await player.wait_for("round_start")
    return table


async def restart(server, live, table):
    await asyncio.to_thread(server.kill)
    await asyncio.to_thread(server.start)
    for seat in range(len(table)):
        await live.resume(table, seat, server)
    await table.catch_up()


def moment_of(table):
    """Which of the points of a match of Hearts this is, if any."""
    first = table[0]
    rounds, plays = len(first.seen("round_over")), len(first.seen("played"))
    if first.seen("match_over"):
        return "after the end"
    if rounds == len(first.seen("round_start")):
        return "between rounds"
    if passes := len(first.seen("cards_passed")) % 4:
        return f"after {passes} passes of round {rounds + 1}"
    return f"at card {plays}"


async def test_a_match_of_hearts_is_killed_at_any_point_and_played_to_its_end(
    processes, script, live, caller
):
    server = processes.server("--admin-token", ADMIN_TOKEN, program=script)
    table = await rated_table(server, live, caller, "hearts", match_rounds=2)
    dice, acknowledged = random.Random(1), []
    kills = {f"after {dice.randint(1, 3)} passes of round {round}" for round in (1, 2)}
    kills |= {f"at card {card}" for card in (*dice.sample(range(1, 103), 3), 103)}
    kills |= {"between rounds", "after the end"}

    while (moment := moment_of(table)) != "after the end" or kills:
        mover = next((player for player in table if player.prompt), None)
        if moment in kills:
            kills.remove(moment)
            if mover and moment != "at card 103":
                # A move is on its way, and may or may not be kept.
                await mover.send("move", **mover.default_move())
                await asyncio.sleep(dice.uniform(0, 0.004))
            await restart(server, live, table)
        elif moment == "between rounds":
            dealt = len(table[0].seen("round_start"))
            for player in table:
                await player.do("ready", room=table.room)
            await table[0].wait_for("round_start", dealt + 1)
        elif mover:
            acknowledged.append((await mover.do("move", **mover.default_move()))["seq"])
        else:
            assert moment != "after the end", kills
            await table[0].read()  # a full trick lies on the table
        await table.catch_up()

    (over,), ada = table[0].seen("match_over"), caller(server, table[0].token)
    match = await ada.read(f"/api/matches/{over['id']}")
    assert (match["ranks"], match["totals"], match["rounds"]) == (over["ranks"], over["totals"], 2)
    replays = [await ada.read(f"/api/rooms/{table.room}/rounds/{round}") for round in (1, 2)]
    steps = [step for replay in replays for step in replay["steps"]]
    plays = [event for step in steps for event in step["events"] if event["t"] == "played"]
    assert all(replay["complete"] and not replay["next"] for replay in replays)
    assert len(plays) == 104
    assert all(player.seen("played") == plays for player in table)
    assert {*acknowledged} <= {step["seq"] for step in steps}
    model = BradleyTerryFull()
    skills = model.rate([[model.rating()] for _ in table], over["ranks"])
    for player, (skill,) in zip(table, skills, strict=True):
        rating = (await ada.read(f"/api/players/{player.id}"))["ratings"]["hearts"]
        assert (rating["mu"], rating["matches"]) == (pytest.approx(skill.mu), 1)
    assert "ERROR" not in server.output
    assert (processes.folder / "checkout/cardhall.rooms.db").exists()


@pytest.mark.parametrize("store", ["file", "redis"])
async def test_a_match_that_ends_just_before_a_stop_is_in_the_database(
    processes, live, caller, tmp_path, request, store
):
    flags = ["--admin-token", ADMIN_TOKEN, "--database", f"sqlite:///{tmp_path}/players.db"]
    redis = ["--redis", request.getfixturevalue("redis").url] if store == "redis" else []
    server = processes.server(*flags, *redis)
    table = await rated_table(server, live, caller, "paodekuai", **SHORT)
    await table.play_defaults()

    server.signal(signal.SIGINT)
    await live.aclose()

    assert await asyncio.to_thread(server.process.wait) == 0
    (tmp_path / "players.rooms.db").unlink(missing_ok=True)
    ada = caller(processes.server(*flags), table[0].token)
    assert (await ada.read(f"/api/matches/{table[0].seen('match_over')[0]['id']}"))["rated"]
    assert (await ada.read(f"/api/rooms/{table.room}/rounds/1"))["complete"]
    assert (await ada.read(f"/api/players/{table[0].id}"))["ratings"]["paodekuai"]["matches"] == 1


@pytest.mark.parametrize("database", ["", "none"])
async def test_seats_and_the_lobby_are_there_at_once_on_another_port(
    processes, live, caller, tmp_path, monkeypatch, database
):
    monkeypatch.chdir(tmp_path)
    old = processes.server("--database", database)
    table = await live.table(old, old)
    await table.play_defaults(3)
    lobby = await caller(old).read("/api/rooms")

    old.kill()
    new = processes.server("--database", database)

    assert [room["room"] for room in lobby["rooms"]] == [table.room]
    assert await caller(new).read("/api/rooms") == lobby
    for seat in range(2):
        await live.resume(table, seat, new)
        assert table.room in str(table[seat].welcome["rooms"])
    await finish(table)


async def test_a_full_disk_pauses_play_and_its_clocks_until_there_is_room(processes, live):
    server = processes.server("--log-level", "warning")
    table = await live.table(server, server, turn_seconds=2.5)
    mover = next(player for player in table if player.prompt)

    with full_disk(server):
        assert await mover.refusal("move", **mover.default_move()) == "unavailable"
        await until(lambda: status_of(server, "/readyz") == 503)
        assert await mover.refusal("create", game="bluff") == "unavailable"
        assert status_of(server, "/healthz") == 200
        await asyncio.sleep(1)  # the turn's time is now past

    await until(lambda: status_of(server, "/readyz") == 200)
    await mover.do("chat", room=table.room, text="Back?")
    await finish(table)
    (away,) = (line for line in server.output.splitlines() if "store_away" in line)
    assert "cardhall.rooms.db: disk I/O error" in away
    assert "ERROR" not in server.output


def refusal_in(folder, *flags, **more):
    done = cardhall("serve", "--port", free_port(), *flags, cwd=folder, **more)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    return line


async def test_a_second_server_in_a_folder_says_what_to_do(processes, live, monkeypatch):
    first = processes.server()
    table = await live.table(first, first)

    line = await asyncio.to_thread(refusal_in, first.cwd)

    assert f"Can't keep games in {first.cwd}/cardhall.rooms.db: another server is using it" in line
    monkeypatch.chdir(first.cwd)
    assert "sqlite:///other.db" in line
    assert "other.rooms.db" in processes.server("--database", "sqlite:///other.db").output
    await finish(table)


def test_a_damaged_file_or_a_bad_folder_gets_one_line(tmp_path):
    (file := tmp_path / "cardhall.rooms.db").write_text("Buy milk.\n" * 100)

    assert f"{file}: it is damaged. Restore a backup, or move the file" in refusal_in(tmp_path)
    assert file.read_text() == "Buy milk.\n" * 100
    assert "there is no folder" in refusal_in(tmp_path, "--database", "sqlite:///typo/a.db")


def test_a_folder_that_cannot_be_written_gets_one_line(tmp_path):
    tmp_path.chmod(0o500)
    # Root may write anywhere, until it gives that up.
    as_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []

    line = refusal_in(tmp_path, launcher=as_user)

    assert "Permission denied. Name a --database in a folder that this user may write to" in line


async def test_a_backup_of_a_running_server_goes_on_elsewhere(processes, live, tmp_path):
    old = processes.server()
    table = await live.table(old, old)
    await table.play_defaults(3)

    for name in ("cardhall.rooms.db", "cardhall.db"):
        with closing(sqlite3.connect(old.cwd / name)) as db:
            db.execute("VACUUM INTO ?", [str(tmp_path / name)])

    new = processes.server("--database", f"sqlite:///{tmp_path}/cardhall.db")
    for seat in range(2):
        await live.resume(table, seat, new)
    await finish(table)


async def test_an_application_has_a_file_only_if_it_names_a_database(live, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with stock_server(create_app()) as address:
        await live.player(Address(address))
        await live.aclose()
    assert not [*tmp_path.iterdir()]
    app = create_app(Settings(database="sqlite:///players.db"))

    async with stock_server(app) as address:
        table = await live.table(Address(address), Address(address))
    async with stock_server(app) as address:
        for seat in range(2):
            await live.resume(table, seat, Address(address))
        await finish(table)
        await live.aclose()

    assert (tmp_path / "players.rooms.db").exists()


class Address:
    def __init__(self, address):
        self.url = f"ws://{address}/ws"
