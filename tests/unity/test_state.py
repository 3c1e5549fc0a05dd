"""In every built-in game and in a studio's, the C# state stays equal to the server's snapshot."""

import asyncio
import random
from dataclasses import replace

import pytest
from msgspec import json

from cardhall_engine.registry import GAMES
from cardhall_server.room.views import snapshot_for
from support.waiting import PATIENCE_SECONDS
from support.wire import NO_CLOCKS
from vectors.drivers import as_sent

TABLES = [
    ("bluff", {"max_turns": 25}),
    ("bluff", {"max_turns": 15, "seats": 3, "decks": 2}),
    ("bluff", {"max_turns": 15, "seats": 7, "decks": 2, "claims": "ascending"}),
    ("paodekuai", {"seats": 2, "hand_size": 7, "on_leave": "bot"}),
    ("doudizhu", {}),
    ("euchre", {"pause_seconds": 0}),
    ("studio", {"seats": 2, "hand_size": 5}),
]


@pytest.fixture(autouse=True)
def _a_game_that_the_sdk_has_no_types_for(monkeypatch):
    game = replace(GAMES["paodekuai"], name="studio", known_to_clients=False)
    monkeypatch.setitem(GAMES, game.name, game)


def any_move(prompt, view, dice):
    if "choices" in prompt:
        return dice.choice(prompt["choices"])
    kind = dice.choice(prompt["moves"])
    if kind == "pass" and dice.random() < 0.5:
        return {"t": "pass"}
    if prompt.get("hints") and dice.random() < 0.8:
        return {"t": "play", "cards": dice.choice(prompt["hints"])}
    if kind == "play" and "claim" in prompt and dice.random() < 0.5:
        return {"t": "play", "cards": view["hand"][:2], "claim": prompt["claim"] or "Q"}
    if kind == "bid":
        return {"t": "bid", "points": view["bid"] + 1}
    if kind == "object" and dice.random() < 0.4:
        return {"t": "object"}
    return prompt["default"]


def test_every_game_is_tried():
    built_in = {name for name, game in GAMES.items() if game.known_to_clients}

    assert {game for game, _ in TABLES} == {*built_in, "studio"}


@pytest.mark.parametrize(("game", "options"), TABLES)
async def test_the_state_is_the_servers_snapshot(servers, drive, game, options):
    server, dice = await servers.start(), random.Random(7)
    first, second, watcher = drivers = [await drive() for _ in range(3)]
    ids = [(await each.call("connect", url=server.url, name="Ada"))["player"] for each in drivers]
    room = await first.call("create", game=game, options=NO_CLOCKS | options)

    async def compare(driver, viewer):
        """Bots may still be moving, so it waits for a moment when both are at the same step."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                state = await driver.call("state")
                truth = snapshot_for(viewer, server.node.registry.rooms[room].room.state)
                if state["seq"] == truth.seq:
                    fields = {name: getattr(truth, name) for name in truth.__struct_fields__}
                    assert {"id": None, **as_sent(state)} == json.decode(json.encode(fields))
                    return state

    async def compare_all():
        await compare(watcher, None)
        return [await compare(first, ids[0]), await compare(second, ids[1])]

    await watcher.call("join", room=room, watch=True)
    for driver in first, second:
        await driver.call("join", room=room)
    while None in (await compare_all())[0]["seats"]:
        await first.call("add_bot")
    while (states := await compare_all())[0]["round"] < 3:
        for driver, state in zip(drivers, states, strict=False):
            if prompt := state["prompt"]:
                move = any_move(prompt, state["view"], dice)
                await driver.call("move", prompt=prompt["prompt"], move=move)
            elif state["status"] == "waiting":
                await driver.call("ready")
    await second.call("leave")

    assert (await compare(first, ids[0]))["seats"] != states[0]["seats"]
    await compare(watcher, None)
    assert first.news["fair"][:2] == second.news["fair"][:2] == [True, True]
