"""Keyboards, screen readers, small screens and reduced motion."""

import pytest
from playwright.async_api import expect

from support.browser import DESKTOP, LANDSCAPE, PHONE, SMALL
from support.wire import HANDS


async def tab_to(person, target):
    await target.wait_for()
    for _ in range(40):
        if await target.evaluate("element => element === document.activeElement"):
            return
        await person.page.keyboard.press("Tab")
    raise AssertionError("Tab never gets there")


async def test_bluff_by_keyboard_alone(server, visit):
    ada = await visit(server)
    keys = ada.page.keyboard
    await tab_to(ada, ada.button("Play against bots").first)
    await keys.press("Enter")
    await expect(ada.cards.first).to_be_focused()
    hand = await ada.hand()

    for key in "Space", "End", "ArrowLeft", "Space", "Enter":
        await keys.press(key)

    await expect(ada.cards).not_to_have_count(13)
    await ada.sees("You claim 2")
    assert await ada.hand() == [*hand[1:-2], hand[-1]]


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_no_screen_has_a_barrier(server, visit, stacked, viewport):
    room, (other, *_) = await stacked("bluff", ["2C", *HANDS[1:]], sockets=3, turn_seconds=600)
    ada = await visit(server, viewport)
    for dialog in "Rules", "Private table":
        await ada.press(dialog)
        assert await ada.barriers() == []
        await ada.page.keyboard.press("Escape")
    assert await ada.barriers() == []

    await ada.sit(room)
    await other.wait_for("your_turn")
    await other.do("move", **other.default_move())
    await expect(ada.button("Accept")).to_be_focused()
    assert await ada.barriers() == []
    assert await ada.page.evaluate("document.getAnimations().length") == 0
    for part in ada.button("Object!"), ada.cards.last:
        await expect(part).to_be_in_viewport(ratio=1)

    await ada.page.keyboard.press("o")
    await expect(ada.result).to_contain_text("P0 wins!")
    assert await ada.barriers() == []
    await ada.press("Replay")
    await expect(ada.page.get_by_role("slider")).to_be_focused()
    assert await ada.barriers() == []


THIRTEEN = "AS 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS"
TOO_SMALL = """buttons => buttons
    .filter(each => each.offsetWidth && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map(each => each.ariaLabel ?? each.innerText)"""


@pytest.mark.parametrize("viewport", [SMALL, LANDSCAPE], ids=["upright", "landscape"])
async def test_the_smallest_phone_shows_the_whole_hand(server, visit, stacked, viewport):
    room, _ = await stacked("bluff", ["2C", "3C", "4C", THIRTEEN], sockets=3, first=3)
    ada = await visit(server, viewport)
    await ada.sit(room, "Augusta Ada King")
    await expect(ada.cards).to_have_count(13)

    for part in ada.question, ada.button("kings"), ada.button("Pick cards"), ada.cards.last:
        await expect(part).to_be_in_viewport(ratio=0.99)
    assert await ada.page.locator("button").evaluate_all(TOO_SMALL) == []
    assert await ada.barriers() == []
    await ada.press("Scores")
    await expect(ada.page.get_by_role("columnheader", name="Augusta Ada King")).to_be_visible()


async def test_arrow_keys_follow_the_rows_of_the_hand(server, visit, stacked):
    room, _ = await stacked("bluff", ["2C", "3C", "4C", THIRTEEN], sockets=3, first=3)
    ada = await visit(server, SMALL)
    await ada.sit(room)
    await expect(ada.cards.first).to_be_focused()

    for key, place in ("Left", 0), ("Right", 1), ("Down", 8), ("Down", 8), ("Up", 1):
        await ada.page.keyboard.press(f"Arrow{key}")
        await expect(ada.cards.nth(place)).to_be_focused()
