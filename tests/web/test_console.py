"""The admin's console."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from cardhall_server.matches.writing import record_matches
from cardhall_server.store.base import Listing
from support.browser import DESKTOP, SMALL
from support.calls import ADMIN_TOKEN
from support.finished import finished
from support.wire import NO_CLOCKS

MARKUP = "<img src=x>"


@pytest.fixture
async def server(servers):
    return await servers.start(admin_token=ADMIN_TOKEN)


@pytest.fixture
def console(visit):
    async def console(server, screen="", viewport=DESKTOP, token=ADMIN_TOKEN):
        admin = await visit(server, viewport)
        await admin.page.goto(f"{admin.url}admin#{screen}")
        await admin.page.get_by_label("Admin token").fill(token)
        await admin.press("Sign in")
        return admin

    return console


def row(admin, text):
    return admin.page.get_by_role("row").filter(has_text=text)


async def open_link(admin, name):
    await admin.page.get_by_role("link", name=name).first.click()


async def record(server, *players, names):
    """A match that has just ended, as a database in memory removes an older one."""
    match = finished(*players, names=names, ended_ms=server.node.context.now_ms())
    await server.node.database.write(record_matches, [match])


async def search(admin, text):
    await admin.page.get_by_role("searchbox").fill(text)
    await admin.press("Search")


async def test_it_is_off_without_a_token(servers, caller):
    reply = await caller(await servers.start()).get("/admin")

    assert (reply.status_code, "--admin-token" in reply.text) == (403, True)


async def test_the_token_is_asked_for_and_is_in_no_address(server, console, caller):
    admin = await console(server, token="a wrong guess")
    admin.excuse("status of 401")
    await admin.sees("That is not the admin token.")

    await admin.page.get_by_label("Admin token").fill(f" {ADMIN_TOKEN} ")
    await admin.press("Sign in")
    await admin.sees("Moves a second")
    await admin.page.reload()
    await admin.press("Sign out")

    await admin.sees("Admin token")
    assert ADMIN_TOKEN not in str([admin.requests, admin.page.url])
    assert ADMIN_TOKEN not in await admin.page.evaluate("JSON.stringify({...sessionStorage})")
    assert await admin.page.context.cookies() == []
    policy = (await caller(server).get("/admin")).headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy


async def test_the_cluster_is_charted_and_a_node_is_drained(servers, redis, console):
    one, other = await servers.cluster(redis=redis.url, admin_token=ADMIN_TOKEN)
    player = await other.player()
    room = await player.create("bluff", options=NO_CLOCKS)
    await player.do("join", room=room, ready=True)
    admin = await console(one)

    await admin.sees("Players connected: 1")
    await admin.sees("Rooms: 1")
    for _ in range(3):
        await player.do("add_bot", room=room)
    while not player.prompt:
        await player.read()
    await player.do("move", **player.default_move())
    chart = admin.page.get_by_role("figure", name="Moves a second").get_by_role("img")
    await expect(chart).to_have_accessible_name(re.compile(r"highest (?!0\.$)"))
    assert await admin.barriers() == []
    await admin.press(f"Drain {other.node.lease.node.rpartition('/')[2]}")
    await admin.press("Drain it")

    await expect(admin.button("Drain")).to_have_count(1)
    assert other.node.status == "draining"


@pytest.mark.parametrize("viewport", [DESKTOP, SMALL], ids=["desktop", "phone"])
async def test_a_stuck_room_is_found_watched_and_closed(server, console, viewport):
    away, waiting = await server.player(MARKUP), await server.player("Eve")
    deal = {"hands": [["AS", "2S"], ["KH", "3H"]], "first": 0}
    options = NO_CLOCKS | {"seats": 2}
    room = await waiting.create("paodekuai", options=options, deal=deal, private=True)
    for player in away, waiting:
        await player.do("join", room=room, ready=True)
    await away.wait_for("your_turn")
    await away.close()
    admin = await console(server, "rooms", viewport)
    await search(admin, "nobody")
    await admin.sees("No open rooms.")

    await search(admin, " <IMG")
    await open_link(admin, room)

    await admin.sees(f"It waits for a move from {MARKUP}, with no clock. Not connected: {MARKUP}.")
    await expect(admin.page.locator(".watched").get_by_role("img", name="2 cards")).to_have_count(2)
    assert await admin.page.locator('.watched use:not([href="#card-back"]), img').count() == 0
    assert await admin.barriers() == []
    await admin.press("Close the room")
    await admin.press("Close it")
    assert (await waiting.wait_for("room_closed"))["reason"] == "closed"


async def test_one_of_ten_thousand_rooms_is_found(server, console):
    listings = [Listing(f"R{at:05}", "bluff", ("p",), names=(f"N{at}",)) for at in range(10_000)]
    await server.node.context.store.directory.update(listings)
    admin = await console(server, "rooms")
    links = admin.page.get_by_role("rowheader")
    await expect(links).to_have_count(50)
    await admin.press("Show more")
    await expect(links).to_have_count(100)

    await search(admin, "n9998")

    await expect(links).to_have_text(["R09998"])


@pytest.mark.parametrize("screen", ["rooms", "players"])
async def test_a_slow_search_does_not_replace_the_one_after_it(server, console, screen):
    listings = [Listing(name.upper(), "bluff", names=(name,)) for name in ("Ada", "Eve")]
    await server.node.context.store.directory.update(listings)
    await record(server, "a", "e", names=("Ada", "Eve"))
    admin, held = await console(server, screen), asyncio.Queue()
    await admin.page.route(re.compile("q=(ada|eve)"), held.put)
    for name in "ada", "eve":
        await search(admin, name)
    earlier, later = await held.get(), await held.get()
    await later.continue_()
    await expect(row(admin, "Ada")).to_have_count(0)
    await expect(row(admin, "Eve")).to_be_visible()

    async with admin.page.expect_request_finished():
        await earlier.continue_()

    assert await admin.barriers() == []
    assert await row(admin, "Ada").count() == 0


async def test_a_player_is_found_banned_and_let_back(server, console):
    eve = await server.player(MARKUP)
    await record(server, eve.id, "b", names=(MARKUP, "B"))
    admin = await console(server, "players")
    await search(admin, "<IM")
    await open_link(admin, MARKUP)
    await expect(admin.page.get_by_role("group", name="Ratings")).to_contain_text("paodekuai")
    await expect(row(admin, f"{MARKUP}, B")).to_be_visible()
    assert await admin.barriers() == []

    await admin.press("Ban")
    await admin.page.get_by_label("Reason").fill(f"{MARKUP} spam")
    for hours in "2 days", "1,000", " 01,5 ":
        await admin.page.get_by_label("Hours").fill(hours)
        await admin.press("Ban now")

    assert (await eve.next("bye"))["code"] == "banned"
    await admin.sees(re.compile(f"Banned until .*: {MARKUP} spam"))
    await open_link(admin, "Players")
    await open_link(admin, eve.id)
    await admin.press("Lift the ban")
    await expect(admin.button("Ban")).to_be_visible()
    assert (await server.player(token=eve.token)).id == eve.id
    await open_link(admin, "Record")
    await expect(row(admin, eve.id)).to_have_count(2)
    await admin.sees("hours: 1.5")
    assert await admin.barriers() == []


async def test_a_report_has_its_chat_and_its_round_as_a_spectator_saw_it(server, console, stacked):
    room, (rude, ada) = await stacked("paodekuai", ["3S", "4H"], 2, first=0)
    await rude.wait_for("your_turn")
    await rude.do("chat", room=room, text=f"{MARKUP} fool")
    await ada.do("report", room=room, seat=0, reason=f"{MARKUP} insults")
    admin = await console(server, "reports")
    replay = admin.page.get_by_role("region", name="Replay")

    await admin.press("Review")
    await expect(admin.page.get_by_role("region", name="Chat")).to_contain_text(f"{MARKUP} fool")
    await expect(replay.locator(".felt")).to_be_visible()
    assert await replay.locator('use:not([href="#card-back"])').count() == 0
    await rude.do("move", **rude.default_move())
    await admin.press("Back to the queue")
    await admin.press("Review")
    await replay.get_by_role("slider").press("End")
    await expect(replay).to_contain_text("P0 plays the three of spades.")
    assert await admin.barriers() == []

    await admin.press("Mute")
    await admin.page.get_by_label("Reason").fill("insults")
    await admin.press("Mute now")
    await admin.sees("No open reports.")
    assert (await rude.ask("chat", room=room, text="again"))["reason"] == "muted"


async def test_a_longer_ban_is_shortened_only_after_a_question(server, console, stacked, caller):
    room, (rude, ada) = await stacked("paodekuai", ["3S", "4H"], 2)
    await ada.do("report", room=room, seat=0, reason="insults")
    api, path = caller(server, ADMIN_TOKEN), f"/api/admin/bans/{rude.id}"
    await api.put(path, json={"reason": "cheating"})
    admin = await console(server, "reports")
    admin.excuse("status of 403")

    await admin.press("Review")
    await admin.press("Ban")
    await admin.page.get_by_label("Reason").fill("insults")
    await admin.page.get_by_label("Hours").fill("1")
    await admin.press("Ban now")

    await admin.sees("Banned for good: cheating")
    assert (await api.read(path))["sanction"]["until_ms"] is None
    await admin.press("Shorten it")
    await admin.sees("No open reports.")
    assert (await api.read(path))["sanction"]["until_ms"]


async def test_two_admins_work_through_one_queue(server, console, stacked):
    room, (_, ada) = await stacked("paodekuai", ["3S", "4H"], 2)
    await ada.do("report", room=room, seat=0, reason="insults")
    first, second = admins = [await console(server, "reports") for _ in range(2)]
    second.excuse("status of 404")
    for admin in admins:
        await admin.press("Review")

    for admin in admins:
        await admin.press("Dismiss")
        await admin.sees("No open reports.")

    await ada.do("report", room=room, seat=0, reason="stalling")
    await open_link(first, "Reports")
    await first.sees("stalling")
