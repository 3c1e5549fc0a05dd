"""Games that are written as scripts, on a page that has no code for them."""

import re

import pytest
from playwright.async_api import expect

from cardhall_engine.registry import GAMES
from cardhall_engine.script import Card, Move, Pile, Result, Round, any_groups, any_number, game
from support.browser import CORNER, PHONE
from support.scripts import SCRIPTS
from support.waiting import until
from support.wire import NO_CLOCKS

QUICK = NO_CLOCKS | {"bot_seconds": 0, "pause_seconds": 0.01, "next_round_seconds": 0}
# What a player with no plan presses next.
NEXT = ".controls .primary:enabled", "[data-lit]", ".controls .button[data-move]"
FIRST_OF = "all => all.find(each => document.querySelector(each))"


class Bid(Move):
    level: int
    strain: str


class Stake(Move):
    chips: int


class Meld(Move):
    groups: tuple[tuple[Card, ...], ...]


class Give(Move):
    card: Card
    to: Pile


async def sampler(t: Round) -> Result:
    """One move of each shape."""
    hand, other = t.hands
    left, right = t.pile("left", seen_by="all"), t.pile("right", seen_by="all")
    await t.ask(0, [Bid(level, strain) for level in range(1, 8) for strain in "CDHS"])
    await t.ask(0, [Stake(any_number(10, 50, step=5))])
    await t.ask(0, [Meld(any_groups(hand, 2))])
    await t.shuffle(other)
    give = await t.ask(0, [Give(card, to) for card in other for to in (left, right)])
    t.move(give.card, give.to)
    return t.result(winners=[0])


@pytest.fixture
def sit_at(server, visit, monkeypatch):
    async def sit_at(script, deal=None, locale="en-US", **options):
        monkeypatch.setitem(GAMES, script.name, script)
        host = await server.player()
        room = await host.create(script.name, options=QUICK | options, deal=deal)
        ada = await visit(server, PHONE, locale=locale, has_touch=True)
        await ada.reaches(room)
        for part in "form .primary", '[data-key="normal"]', '[data-key="ready"]':
            await ada.page.locator(part).click()
        return ada

    return sit_at


async def by_touch(person, buttons):
    while (part := await person.page.evaluate(FIRST_OF, NEXT)) == "[data-lit]":
        await person.page.locator(part).last.tap(position=CORNER)
    await person.page.locator(part).last.tap()


async def by_keyboard(person, buttons):
    page = person.page
    if await page.locator("[data-lit]").count():
        while not await page.locator("[data-lit]:focus").count():
            await page.keyboard.press("ArrowRight")
        await page.keyboard.press("Space")
    else:
        while not await page.locator(".controls :focus").count():
            await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("name", "options"), [("duel", {}), ("fireworks", {"seats": 2}), ("blackjack", {"seats": 2})]
)
async def test_a_round_is_played_by_touch_and_replayed(sit_at, name, options):
    ada = await sit_at(SCRIPTS[name], **options)

    await ada.play_out(by_touch)

    await ada.sees("Shuffle")
    await ada.press("Replay")
    await ada.page.keyboard.press("End")
    await expect(ada.page.get_by_role("dialog").locator(".pile .card").first).to_be_visible()


async def test_euchre_is_played_by_keyboard_in_chinese(sit_at):
    ada = await sit_at(SCRIPTS["euchre"], locale="zh-CN")
    ada.result = ada.page.locator("[data-result]")
    await expect(ada.moves.first).to_be_focused()
    assert await ada.barriers() == []

    await ada.play_out(by_keyboard)

    assert re.findall("[a-z]{3,}", await ada.page.locator(".room").text_content()) == []


async def test_a_move_is_made_part_by_part(sit_at):
    hands = [["2C", "2D", "9H", "9S"], ["KC", "KD", "KH", "KS"]]
    ada = await sit_at(game(sampler, seats=2, hand=4), deal={"hands": hands})
    await expect(ada.moves).to_have_count(7)
    await ada.press("Bid 3")
    await ada.press("Bid 3 ♥")
    await ada.sees("You: bid 3 ♥")

    await expect(ada.page.get_by_role("slider")).to_be_focused()
    for key in "ArrowRight", "ArrowRight", "Enter":
        await ada.page.keyboard.press(key)
    await ada.sees("You: stake 20.")

    await ada.pick("two of clubs", "two of diamonds")
    await ada.press("Next group")
    await ada.pick("nine of hearts")
    await expect(ada.button("Meld")).to_have_count(0)
    await ada.pick("nine of spades")
    await ada.press("Meld two of clubs")

    await expect(ada.button("a hidden card")).to_have_count(4)
    await ada.button("two of clubs").click(position=CORNER, force=True)
    await ada.sees("You can't pick that now.")
    await ada.button("a hidden card").first.click(position=CORNER)
    await expect(ada.question).to_have_text("Give: pick a pile.")
    await ada.press("Right")
    assert await ada.barriers() == []
    await ada.press("Give")
    await ada.sees(re.compile(r"You: give king of \w+ → Right\."))


async def test_the_declarer_plays_from_the_dummy(server, visit, stacked, monkeypatch):
    monkeypatch.setitem(GAMES, "bridge", SCRIPTS["bridge"])
    hands = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CDHS"]
    room, others = await stacked("bridge", hands, sockets=3, first=3)
    ada = await visit(server, PHONE)
    await ada.sit(room)
    await ada.press("Bid 7")
    await ada.press("Bid 7 ♠")
    for player in *others, others[0]:
        while not player.prompt:
            await player.read()
        await player.do("move", **player.default_move())

    await ada.pick("ten of diamonds")
    await ada.press("Play ten of diamonds")

    await expect(ada.page.get_by_role("group", name="Trick").get_by_role("img")).to_have_count(2)
    await ada.sees("You: play ten of diamonds.")


async def test_only_the_pictures_of_cards_are_served(server, caller, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", SCRIPTS["duel"])
    games = (await caller(server).read("/api/games"))["games"]
    imp = next(each for each in games if each["game"] == "duel")["script"]["cards"][0]

    picture = await caller(server).get(f"/{imp['picture']}")

    assert picture.text.startswith("<svg")
    assert picture.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    for path in "duel/duel.py", "duel/pictures/bolt.svg", "duel/..%2Fduel.py", "hearts/2C":
        assert (await caller(server).get(f"/pictures/{path}")).status_code == 404


async def test_with_dev_one_tab_plays_every_seat_also_after_a_reload(server, visit):
    room = await (await server.player()).create("euchre", options=QUICK)
    ada = await visit(server, PHONE)
    await ada.reaches(room)
    for part in "form .primary", '[data-key="every"]', '[data-key="ready"]':
        await ada.page.locator(part).click()
    state = server.node.registry.rooms[room].room.state

    for seat in range(4):
        await until(lambda seat=seat: seat in state.round.prompts)
        if seat == 2:
            await ada.page.reload()
        asked = f'.controls[data-key="your_turn {state.round.prompts[seat].prompt}"]'
        await ada.page.locator(asked).get_by_role("button", name="Pass").click()

    await until(lambda: 0 in state.round.prompts)
