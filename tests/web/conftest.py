import shutil

import pytest
from playwright.async_api import async_playwright

from support.browser import DESKTOP, Person
from support.wire import NO_CLOCKS

# Without these, Chromium calls home.
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# A name for this machine that is not a secure context.
FLAGS += ["--host-resolver-rules=MAP cards.test 127.0.0.1", "--no-proxy-server"]


@pytest.fixture
async def server(servers):
    return await servers.start()


@pytest.fixture
async def visit(servers):
    """Opens a browser of its own at a server's page. A word in its console fails the test."""
    people = []
    async with async_playwright() as playwright:
        # Chromium without its toolbars, where the system has that, takes far less CPU.
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        assert path, "chromium is not on the PATH"
        browser = await playwright.chromium.launch(executable_path=path, args=FLAGS)

        async def visit(server, viewport=DESKTOP, motion="reduce", locale="en-US", has_touch=False):
            context = await browser.new_context(
                viewport=viewport, reduced_motion=motion, locale=locale, has_touch=has_touch
            )
            page = await context.new_page()
            people.append(person := Person(page, server))
            await page.goto(person.url)
            return person

        yield visit
        await browser.close()
    for person in people:
        assert [t for t in person.complaints if not any(c in t for c in person.excused)] == []
        assert [url for url in person.requests if not url.startswith(person.url)] == []


@pytest.fixture
def stacked(server):
    """Makes a room with these hands, and seats sockets in all but the last seats."""

    async def stacked(game, hands, sockets=0, first=None, **options):
        players = [await server.player(f"P{seat}") for seat in range(max(sockets, 1))]
        deal = {"hands": [hand.split() for hand in hands], "first": first}
        options = NO_CLOCKS | {"seats": len(hands)} | options
        room = await players[0].create(game, options=options, deal=deal)
        for player in players[:sockets]:
            await player.do("join", room=room, ready=True)
        return room, players[:sockets]

    return stacked
