"""What is the Python client's own about matches. tests/vectors has what all SDKs share."""

import json
from dataclasses import replace

import httpx
import pytest

import cardhall_client as sdk
import cardhall_engine as hall
from cardhall_client.decoding import read_event
from cardhall_client.verify import CannotVerify, Inquiry, verify
from cardhall_engine.games import tricks
from cardhall_engine.registry import GAMES
from support import colours, jumble
from support.bots import play_defaults
from support.calls import http_url
from support.scripts import SCRIPTS
from support.wire import NO_CLOCKS

QUICK = NO_CLOCKS | {"pause_seconds": 0, "start_seconds": 0, "next_round_seconds": 0}


def test_a_studios_hearts_is_not_read_as_the_built_in_one():
    played = {"t": "played", "seat": 1, "card": "QS"}

    assert read_event("hearts", played, "cardhall:hearts@1") == tricks.Played(1, "QS")
    for id in "", "hearts@1", "cardhall:hearts@2":
        assert read_event("hearts", played, id) == sdk.UnknownEvent("played", played)


async def test_a_bot_that_echoes_defaults_is_not_asked_to_echo_an_offer(servers, monkeypatch):
    monkeypatch.setitem(GAMES, "colours", colours.GAME)
    deal = {"hands": [["R5", "R7"], ["R5", "R7"]], "kitty": ["R9", "Y1", "Y2", "Y3"], "first": 1}
    async with sdk.connect((await servers.start()).url) as client:
        options = QUICK | {"seats": 2, "rounds": 1, "bot_seconds": 0}
        room = await client.join(await client.create("colours", options, deals=[deal]))
        await room.fill_with_bots()

        events = await play_defaults(room)

    assert any(isinstance(event, sdk.Offer) and "call" in event.moves for event in events)
    assert events[-1] == sdk.RoomClosed("finished")


class Table(colours.GAME.table):
    """It shuffles its stock at the start, and then all play on as usual."""

    shuffled: bool = False

    def prompts(self):
        return super().prompts() if self.shuffled else [hall.Shuffle(cards=self.stock)]

    def evolve(self, event):
        if self.shuffled:
            super().evolve(event)
        else:
            self.shuffled, self.stock = True, event.cards


async def record_of(server, client, game, **options):
    """Of the first round at a table with an empty seat."""
    options = QUICK | {"seats": 3, "min_seats": 2} | options
    room = await client.join(await client.create(game, options), seat=2)
    await room.add_bot(0)
    await room.ready()
    async for event in room:
        if isinstance(event, sdk.Prompt) and room.state.options["on_leave"] == "forfeit":
            await room.leave()
        elif isinstance(event, sdk.Prompt):
            await room.move(event, event.default)
        elif isinstance(event, sdk.RoundOver):
            break
    async with httpx.AsyncClient(base_url=http_url(server)) as http:
        return (await http.get(f"/api/rooms/{room.code}/rounds/1")).json()


def verified(record, tmp_path):
    (path := tmp_path / "round.json").write_text(json.dumps(record))
    return verify(Inquiry(str(path)))


async def test_verify_checks_an_own_deck_and_a_shuffle_in_mid_round(servers, monkeypatch, tmp_path):
    monkeypatch.setitem(GAMES, "colours", replace(colours.GAME, table=Table))
    server = await servers.start()
    async with sdk.connect(server.url) as client:
        record = await record_of(server, client, "colours", on_leave="forfeit")

    assert (record["counts"], len(record["deck"])) == ([7, 0, 7], 108)
    assert verified(record, tmp_path) == 0
    assert verified(record | {"shuffles": [record["shuffles"][0][::-1]]}, tmp_path) == 1
    assert verified(record | {"deck": record["deck"][::-1]}, tmp_path) == 1
    assert verified(record | {"counts": []}, tmp_path) == 1


async def test_verify_checks_a_script_that_deals_no_hands(servers, monkeypatch, tmp_path):
    fireworks = replace(SCRIPTS["fireworks"], min_seats=2, bots=jumble.GAME.bots)
    monkeypatch.setitem(GAMES, "fireworks", fireworks)
    server = await servers.start()
    async with sdk.connect(server.url) as client:
        record = await record_of(server, client, "fireworks", bot_seconds=0)

    assert (record["counts"], verified(record, tmp_path)) == ([0, 0, 0], 0)


async def test_verify_checks_holdem_once_the_match_is_over(servers, tmp_path):
    server = await servers.start()
    async with sdk.connect(server.url) as client:
        running = await record_of(server, client, "holdem")
        over = await record_of(server, client, "holdem", match_rounds=1)

    with pytest.raises(CannotVerify, match="not until the match is over"):
        verified(running, tmp_path)
    assert verified(over, tmp_path) == 0
