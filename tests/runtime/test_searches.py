"""A script's bots search in another process, and no table waits long for that."""

import asyncio
import os
import re
import signal
from random import Random
from types import SimpleNamespace

import pytest
from msgspec import to_builtins

from cardhall_engine.games import euchre
from cardhall_engine.registry import GAMES
from cardhall_engine.script import Play, game
from cardhall_server.room.rules import bots, clocks
from cardhall_server.room.search import Search, SearchOutcome
from cardhall_server.runtime import search_queue
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.search_queue import SearchQueue
from cardhall_server.runtime.search_worker import Report
from cardhall_server.settings import Settings
from cardhall_server.telemetry.logs import JsonLines
from support.rooms import Bench
from support.virtual import VirtualLoop
from support.waiting import PATIENCE_SECONDS, until
from support.wire import NO_CLOCKS

NODE = os.getpid()
HANDS = ["2S 3S 4S", "9H AH TH"]


def high_card(in_a_worker=lambda card: None):
    async def high_card(t):
        """Seat 1 scores if it plays its ace between two cards of seat 0."""
        table = t.pile("table", seen_by="all")
        for seat in 0, 1, 0:
            t.move((await t.ask(seat, map(Play, t.hands[seat]))).card, table)
            if os.getpid() != NODE:
                in_a_worker(table.top)
        return t.result(winners=[int(table[1].rank == "A")])

    return game(high_card, seats=2, hand=3)


def loop(card):
    while True:
        pass


def fail(card):
    raise ValueError(card.name)


@pytest.fixture
def patient(monkeypatch):
    """A room waits for each search, however loaded the machine is."""
    monkeypatch.setattr(bots, "_SHORTEST_WAIT_MS", PATIENCE_SECONDS * 1000)


async def play_with_bots(server, game, count, **fields):
    """Plays the defaults of seat 0 for a round, and gives the result."""
    player = await server.player()
    room = await player.create(game, options=NO_CLOCKS | {"pause_seconds": 0}, **fields)
    await player.do("join", room=room, ready=True)
    for _ in range(count):
        await player.do("add_bot", room=room)
    while not player.seen("round_over"):
        await (player.do("move", **player.default_move()) if player.prompt else player.read())
    return player.seen("round_over")[0]


def play_high_card(server):
    deal = {"hands": [hand.split() for hand in HANDS], "first": 0}
    return play_with_bots(server, "high_card", 1, deal=deal)


def errors(caplog):
    return [each.message for each in caplog.records if each.levelname == "ERROR"]


async def test_a_worker_is_killed_and_replaced_and_ends_with_its_node(
    servers, patient, monkeypatch
):
    monkeypatch.setitem(GAMES, "euchre", euchre.GAME)
    server = await servers.start()
    searches = server.node.registry.searches
    assert not searches.workers

    round = asyncio.create_task(play_with_bots(server, "euchre", 3))
    killed = await until(lambda: searches.workers and searches.workers[0].pid)
    os.kill(killed, signal.SIGKILL)
    assert (await round)["winners"]

    monkeypatch.setitem(GAMES, "high_card", high_card())
    assert (await play_high_card(server))["winners"] == [1]
    pids = killed, searches.workers[0].pid
    await servers.sockets.aclose()
    await server.aclose()
    await until(lambda: not any(os.path.exists(f"/proc/{pid}") for pid in pids))


async def test_a_node_with_no_share_for_searches_starts_no_worker(servers, patient, monkeypatch):
    monkeypatch.setitem(GAMES, "high_card", high_card())
    server = await servers.start(search_percent=0)

    assert (await play_high_card(server))["reason"] == "won"

    assert not server.node.registry.searches.workers


@pytest.mark.parametrize(("vice", "logged"), [(loop, "search_worker_lost"), (fail, "bot_failed")])
async def test_a_round_outlasts_a_faulty_search(
    servers, patient, monkeypatch, caplog, vice, logged
):
    monkeypatch.setitem(GAMES, "high_card", high_card(vice))
    monkeypatch.setattr(search_queue, "_LONGEST_SECONDS", 0)

    assert (await play_high_card(await servers.start()))["reason"] == "won"

    assert errors(caplog) == [logged]
    assert not re.search(r"\b2S\b", "".join(map(JsonLines().format, caplog.records)))


@pytest.fixture
def asking(monkeypatch):
    """A room whose seat 1 was left to a bot, and the search that this has just asked for."""
    monkeypatch.setitem(GAMES, "high_card", high_card())
    room = Bench("high_card", HANDS, first=0, bot_seconds=1).begin()
    room.leave(1)
    room.move(0)
    room.room.now_ms = clocks.due_ms(room.room)
    return room, clocks.tick(room.room)


def test_the_outcome_of_a_search_is_the_bots_move(asking):
    room, search = asking
    search.outcome = SearchOutcome(found=True, move=to_builtins(search.prompt.choices[1]))

    room.wait(1)

    assert room.seen("moved")[-1]["cards"] == ["AH"]


def test_with_no_outcome_a_bot_moves_at_its_usual_pace(asking):
    room, _ = asking

    room.wait(1)

    assert room.seen("chose")[-1]["seat"] == 1


@pytest.mark.parametrize(("each_second", "fewest_ms", "most_ms"), [(1, 400, 600), (100, 20, 20)])
def test_searches_share_their_part_of_a_core(each_second, fewest_ms, most_ms):
    given = []

    async def search(game, job, seconds):
        given.append(seconds)
        await asyncio.sleep(seconds)
        return Report(SearchOutcome(found=True), seconds)

    async def ask_for_a_minute():
        def now_ms():
            return round(asyncio.get_running_loop().time() * 1000)

        worker, rules = SimpleNamespace(search=search, stop=lambda: None), GAMES["bluff"]
        context = NodeContext(Settings(), None, now_ms, Random(0), search_worker=lambda: worker)
        queue = SearchQueue(context)
        for _ in range(60 * each_second):
            queue.add(Search("", rules, None, None, now_ms() + 1000), lambda: None)
            await asyncio.sleep(1 / each_second)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(ask_for_a_minute())

    assert 28 < sum(given) < 35
    assert fewest_ms <= given[-1] * 1000 <= most_ms
