"""A bug in a game's code goes no further than its room."""

import dataclasses

import pytest
from msgspec.structs import replace

from cardhall_engine.game import Result
from cardhall_engine.games.bluff import Object
from cardhall_engine.games.bluff.table import BluffTable
from cardhall_engine.registry import GAMES
from cardhall_server.room import views
from cardhall_server.telemetry.logs import JsonLines
from support.wire import HANDS


def logged(caplog):
    return "".join(map(JsonLines().format, caplog.records))


def broken(*args):
    hidden = "QS"
    raise KeyError(hidden)


async def test_a_bug_in_judging_a_move_changes_nothing(server, monkeypatch, caplog):
    table = await server.table(hands=HANDS)
    with monkeypatch.context() as patch:
        patch.setattr(BluffTable, "decide", broken)
        assert await table[0].refusal("move", **table[0].default_move()) == "server_error"

    await table.play_defaults()

    assert table[0].seen("round_over")[0]["reason"] == "won"
    assert "KeyError" in logged(caplog)
    assert "QS" not in logged(caplog).replace(table.room, "")


@pytest.mark.parametrize("part", ["evolve", "prompts", "result"])
async def test_a_bug_after_a_move_closes_that_room_alone(server, monkeypatch, caplog, part):
    doomed, other = await server.table(hands=HANDS), await server.table("paodekuai")
    monkeypatch.setattr(BluffTable, part, broken)

    assert await doomed[0].refusal("move", **doomed[0].default_move()) == "server_error"

    assert (await doomed[1].wait_for("room_closed"))["reason"] == "failed"
    assert doomed[1].seen("played") == []
    await other.play_defaults()
    assert other[0].seen("round_over")[0]["reason"] == "won"
    assert "QS" not in logged(caplog).replace(doomed.room, "")


async def test_a_bug_in_the_clocks_move_closes_the_room(server, monkeypatch):
    monkeypatch.setattr(BluffTable, "decide", broken)
    table = await server.table(turn_seconds=0.01)

    assert (await table[1].wait_for("room_closed"))["reason"] == "failed"


async def test_a_bot_with_a_bug_plays_the_default(server, monkeypatch):
    game = dataclasses.replace(GAMES["paodekuai"], bots={"normal": broken})
    monkeypatch.setitem(GAMES, "paodekuai", game)
    player = await server.player()
    deal = {"hands": [["9S"], ["3S", "3H"]]}
    room = await player.create("paodekuai", options={"seats": 2, "bot_seconds": 0}, deal=deal)
    await player.do("join", room=room, ready=True)

    await player.do("add_bot", room=room)

    assert (await player.wait_for("played"))["cards"] == ["3S"]


async def test_a_waiting_seat_is_told_when_its_prompt_changes(server, monkeypatch):
    def prompts(table, usual=BluffTable.prompts):
        (prompt,) = usual(table)
        return [replace(prompt, default=Object()) if table.view.accepted else prompt]

    monkeypatch.setattr(BluffTable, "prompts", prompts)
    table = await server.table(hands=HANDS, object_seconds=600)
    await table.play_defaults(2)

    first, again = table[3].seen("object_now")

    assert (first["default"], again["default"]) == ({"t": "accept"}, {"t": "object"})
    assert (again["prompt"], again["deadline_ms"]) == (first["prompt"], first["deadline_ms"])


async def test_a_move_that_was_not_offered_is_refused_whatever_the_game_says(server, monkeypatch):
    monkeypatch.setattr(BluffTable, "decide", lambda table, seat, move: [])
    table = await server.table(hands=HANDS)

    move = table[0].default_move() | {"move": {"t": "pass"}}

    assert await table[0].refusal("move", **move) == "illegal_move"


def prompting(*seats):
    return lambda table, usual=BluffTable.prompts: [replace(usual(table)[0], to=seats)]


NONSENSE = {
    "a seat past the last": (BluffTable, "prompts", prompting(1, 7)),
    "a seat below 0": (BluffTable, "prompts", prompting(-1)),
    "nobody to move": (BluffTable, "prompts", lambda table: []),
    "a huge score": (BluffTable, "result", lambda table: Result("won", (0,), (2**64, 0, 0, 0))),
    "half a character": (BluffTable, "result", lambda table: Result("\ud83d", (0,), (0,) * 4)),
    "too few scores": (BluffTable, "result", lambda table: Result("won", (0,), (1,))),
}


@pytest.mark.parametrize("patch", NONSENSE.values(), ids=NONSENSE)
async def test_nonsense_from_a_game_closes_its_room_and_commits_go_on(servers, monkeypatch, patch):
    server = await servers.start()
    player, other = await server.player(), await server.table("paodekuai")
    room = await player.create(deal={"hands": [hand.split() for hand in HANDS], "first": 0})
    await player.do("join", room=room, ready=True)
    for _ in range(3):
        await player.do("add_bot", room=room)
    monkeypatch.setattr(*patch)

    assert await player.refusal("move", **player.default_move()) == "server_error"

    assert (await player.wait_for("room_closed"))["reason"] == "failed"
    await other.play_defaults()
    assert other[0].seen("round_over")[0]["reason"] == "won"


async def test_a_step_that_cannot_be_shown_closes_its_room(servers, monkeypatch):
    table = await (await servers.start()).table(hands=HANDS)
    monkeypatch.setattr(views, "_add_secrets", broken)

    assert await table[0].refusal("move", **table[0].default_move()) == "server_error"

    assert (await table[1].wait_for("room_closed"))["reason"] == "failed"
