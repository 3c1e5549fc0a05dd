"""Rated games, profiles and leaderboards."""

import re

from playwright.async_api import expect

from support.browser import SMALL
from support.waiting import until


async def test_a_rated_game_leads_to_a_rating_a_profile_and_a_replay(server, visit):
    ada = await visit(server, SMALL)
    ada.excuse("status of 404")  # she has no profile yet
    await ada.page.get_by_label("Your name").fill("<b>Ada")
    await ada.press("Rated game", "Dou Dizhu")
    await ada.sees("needs 3 players")
    assert await ada.barriers() == []
    others = [await server.player(name) for name in ("Bob", "Eve")]
    for player in others:
        await player.do("seek", game="doudizhu")
    for player in others:
        room = (await player.next("matched"))["room"]
        await player.do("join", room=room, ready=True)
    await expect(ada.cards).to_have_count(17)

    await others[0].do("leave", room=room)

    await ada.sees(re.compile(r"Your rating went from 0 to [1-9]"))
    await ada.reaches("/leaderboards/doudizhu")
    await expect(ada.page.get_by_role("rowheader")).to_have_count(3)
    assert await ada.barriers() == []
    await ada.press("This month")
    await expect(ada.page.get_by_role("columnheader", name="Gained")).to_be_visible()
    await ada.page.get_by_role("link", name="<b>Ada").click()
    await ada.page.get_by_label("Your name").fill("Countess")
    await ada.press("Change name")
    await expect(ada.page.get_by_role("heading", level=1)).to_have_text("Countess")
    await ada.sees("Won")
    chart = ada.page.get_by_role("figure", name="Dou Dizhu, match by match")
    await expect(chart.get_by_role("img")).to_have_accessible_name(re.compile("From 0 to [1-9]"))
    await expect(ada.page.get_by_role("row", name="Won")).to_contain_text(re.compile(r"\+[1-9]"))
    assert await ada.barriers() == []
    await ada.page.get_by_role("link", name="Dou Dizhu").last.click()
    await ada.sees("won the match.")
    await ada.page.reload()
    await ada.press("Replay round 1")
    await ada.sees("The cards are dealt.")


async def test_a_cancelled_search_leaves_the_queue(server, visit):
    ada = await visit(server)
    ada.excuse("status of 404")
    await ada.press("Rated game", "Dou Dizhu")
    queues = server.node.context.store.tickets._queues
    await until(lambda: any(queues.values()))

    await ada.press("Cancel")

    await ada.sees("Open tables")
    await until(lambda: not any(queues.values()))


async def test_with_no_database_there_are_no_ratings_and_a_name_still_changes(servers, visit):
    ada = await visit(await servers.start(database="none"))
    ada.excuse("status of 403")  # a guest can be renamed only by becoming another
    await ada.sees("Open tables")
    await expect(ada.button("(Rated game|Leaderboard|Your profile)")).to_have_count(0)

    for name in "Ada", "Countess":
        await ada.page.get_by_label("Your name").fill(name)
        await ada.open_table("Bluff")
        await expect(ada.page.locator("[data-own] .name")).to_have_text(name)
        await ada.press("Leave")
