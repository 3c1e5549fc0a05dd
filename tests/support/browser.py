"""A person at the page, who goes by what it shows and says."""

import asyncio
import re

from playwright.async_api import expect

from support.calls import http_url
from support.processes import ROOT
from support.waiting import PATIENCE_SECONDS

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 640}
SMALL, LANDSCAPE = {"width": 320, "height": 568}, {"width": 568, "height": 320}
# Only a corner of a card shows from under the next.
CORNER = {"x": 8, "y": 20}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Person:
    def __init__(self, page, server):
        self.page, self.server, self.url = page, server, f"{http_url(server)}/"
        self.complaints, self.requests, self.excused = [], [], []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.cards = page.get_by_role("toolbar", name="Your hand").get_by_role("button")
        self.question = page.locator(".question")
        self.result = page.get_by_role("region", name="The result")
        self.moves = page.locator(".controls button:enabled")

    def excuse(self, *causes):
        """The browser itself notes each request that is refused, and each socket that fails."""
        self.excused += causes

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=re.compile(f"^{name}"))

    async def press(self, name, game=None):
        await self.button(name, game and self.page.get_by_role("region", name=game)).first.click()

    async def sees(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def sit(self, link, name="Ada"):
        await self.page.goto(link if "://" in link else f"{self.url}#{link}")
        await self.page.get_by_label("Your name").fill(name)
        await self.press("Take a seat")
        await self.press("I'm ready")

    async def reaches(self, path):
        await self.page.goto(f"{self.url}#{path}")

    async def another_tab(self):
        return Person(await self.page.context.new_page(), self.server)

    async def open_table(self, game, **options):
        await self.press("Private table", game)
        await self.page.get_by_text("More options").click()
        for name, value in options.items():
            await self.page.locator(f"[name={name}]").fill(str(value))
        await self.press("Open the table")
        return await self.page.get_by_label("Invitation link").input_value()

    async def hand(self):
        return await self.cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")

    async def pick(self, *names):
        for name in names:
            await self.button(name).click(position=CORNER)

    async def play_out(self, answer):
        """Call `answer` with the buttons' words at each prompt, until the result shows."""
        async with asyncio.timeout(3 * PATIENCE_SECONDS):
            while True:
                await self.page.locator(".controls button, [data-result]").first.wait_for()
                if await self.result.count():
                    return
                asked, buttons = await self.page.locator(".controls").evaluate(
                    "controls => [controls.dataset.key, controls.innerText]"
                )
                if not buttons:
                    continue
                await answer(self, buttons)
                await self.page.locator(f'.controls[data-key="{asked}"]').wait_for(state="detached")

    async def barriers(self):
        """What axe finds, and whether the page is wider than the screen."""
        await self.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
        found = (await self.page.evaluate("axe.run({preload: false})"))["violations"]
        wide = await self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return [(each["id"], each["nodes"][0]["html"]) for each in found] + ["too wide"] * wide


async def honestly(person, buttons):
    """In Bluff: lead a whole rank, and otherwise trust and pass."""
    if "Accept" in buttons or "Pass" in buttons:
        return await person.press("(Accept|Pass)")
    hand = await person.hand()
    await person.pick(*(card for card in hand if card.split()[0] == hand[0].split()[0]))
    return await person.press("Claim")


async def by_the_hints(person, buttons):
    if "Hint" not in buttons:
        return await person.press("Pass")
    await person.press("Hint")
    return await person.press("Play")
