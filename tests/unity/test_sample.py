"""The sample and the component, worked by their buttons, with stand-ins for Unity's types."""

import asyncio
import re

import pytest

from cardhall_engine.registry import GAMES
from support.processes import ROOT
from support.scripts import SCRIPTS
from support.waiting import PATIENCE_SECONDS, until
from support.wire import NO_CLOCKS


class App:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    async def launch(self, name="Ada"):
        await self.driver.call("launch", url=self.server.url, name=name)

    async def see(self, pattern):
        """The screen, once its text or a button matches."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                screen = await self.driver.call("look")
                if re.search(pattern, "\n".join([screen["text"], *screen["buttons"]]), re.M):
                    return screen

    async def press(self, button, **more):
        await self.see(f"^{button}$")
        return await self.driver.call("press", button=button, **more)

    async def sit(self, game="Bluff"):
        await self.launch()
        await self.press(game)
        return re.search(r"Table (\w+)", (await self.see("^Table"))["text"])[1]

    async def deal(self, game="Bluff"):
        room = await self.sit(game)
        await self.press("Fill with bots")
        await self.press("Ready")
        return room


@pytest.fixture
async def app(servers, drive):
    return App(await drive("csharp", "sample"), await servers.start())


def holder_of(app, room):
    (holder,) = app.server.node.registry.rooms[room].seats.holders or [None]
    return holder


@pytest.mark.parametrize("game", ["Bluff", "Cheat for six", "Pao De Kuai", "Dou Dizhu"])
async def test_the_sample_plays_a_round(app, game):
    room = await app.deal(game)
    assert app.server.node.registry.rooms[room].room.state.options.turn_seconds == 20

    while "won." not in (screen := await app.see(r"won\.|^(Hint|Pass|Accept)$"))["text"]:
        buttons = screen["buttons"]
        assert re.search(r"^\d+ s left$", screen["text"], re.M)
        if "Hint" in buttons:
            rank = (await app.driver.call("press", button="Hint"))["chosen"][0][0]
            buttons = [button for button in buttons if button.startswith(("Claim", "Play"))]
            buttons.sort(key=lambda button: button != f"Claim {rank}")
        else:
            buttons = [button for button in buttons if button in ("Bid 3", "Pass", "Accept")]
        await app.driver.call("press", button=buttons[0])

    assert "The shuffle: Fair." in screen["text"]
    await app.press("Leave")
    await app.see("Out of .*: left")


async def test_the_sample_plays_a_script_with_no_code_for_it(app, monkeypatch):
    monkeypatch.setitem(GAMES, "blackjack", SCRIPTS["blackjack"])
    maker = await app.server.player()
    options = NO_CLOCKS | {"seats": 1, "pause_seconds": 0, "next_round_seconds": 0}
    room = await maker.create("blackjack", options=options)
    await app.launch()
    await app.press("Join by code", typed=room)
    await app.press("Ready")

    await app.see("^bet$")
    await app.driver.call("press", button="+")
    await app.press("bet")

    # With 21, a player is asked nothing.
    if "stand" in (await app.see(r"won\.|^stand$"))["buttons"]:
        await app.press("stand")
    screen = await app.see(r"won\.")
    assert "Ada: bet 4, count" in screen["text"]
    assert re.search(r"^Ada's cards: \w\w, \w\w$", screen["text"], re.M)


async def test_the_first_script_of_the_docs_plays_a_round(app):
    script = (ROOT / "tests/unity/Engine/FirstGame.cs").read_text()
    assert script in (ROOT / "docs/unity.md").read_text()

    await app.driver.call("launch", url=app.server.url, name="Ada", first_game=True)

    await app.see(r"^Seat \d won\.$")


async def test_a_refusal_is_shown(app):
    await app.deal()

    await app.press("Claim Q")

    await app.see(r"^Connected\. .*cards")


async def test_names_and_chat_are_shown_as_text(app):
    other = await app.server.player("<b>Bo</b>")
    room = await other.create()
    await other.do("join", room=room)
    await app.launch()

    await app.press("Join by code", typed=room.lower())
    await app.see("^Table")
    await other.do("chat", room=room, text="<size=99>Hi")

    await app.see("^<b>Bo</b>: <size=99>Hi$")


async def test_the_next_launch_is_back_at_the_table_unless_under_another_name(app):
    room = await app.deal()
    before = await app.see("^Hint$")

    await app.launch("Bo")
    await app.see("^Join by code$")
    await app.launch("Ada")

    assert (await app.see(f"(?s)^Table {room}.*^Hint$"))["buttons"] == before["buttons"]


async def test_a_token_that_the_server_has_forgotten_is_replaced(app, processes):
    app.server = processes.server("--database", "sqlite://")
    await app.sit()
    app.server.kill()
    app.server.start()

    await app.launch()

    await app.see("^Join by code$")


@pytest.mark.parametrize("happening", ["pause", "leave_wifi"])
async def test_the_seat_moves_to_a_new_socket(app, happening):
    room = await app.sit()
    earlier = holder_of(app, room)

    await app.driver.call(happening)

    await until(lambda: holder_of(app, room) not in (earlier, None))
    await app.press("Fill with bots")
    await app.see(r"\A(?![\s\S]*\(free\))Connected[\s\S]*^Table")
