"""What a player can do about another, and what the page says of a ban."""

from playwright.async_api import expect

from support.browser import SMALL
from support.calls import ADMIN_TOKEN, JWT_SECRET, studio_token


async def table_of_two(server, visit):
    ada, eve = await visit(server, SMALL), await visit(server)
    link = await ada.open_table("Bluff")
    await eve.sit(link, "Eve")
    await ada.press("Scores")
    return ada, eve


async def say(person, text):
    await person.page.get_by_label("Chat message").fill(text)
    await person.press("Send")
    await expect(person.page.get_by_role("log")).to_contain_text(text)


async def test_a_player_is_muted_for_oneself_and_reported(servers, visit, caller):
    server = await servers.start(admin_token=ADMIN_TOKEN)
    ada, eve = await table_of_two(server, visit)
    chat = ada.page.get_by_role("log")
    await say(eve, "first insult")
    await expect(chat).to_contain_text("first insult")

    await ada.press("Players")
    await ada.press("Mute")
    assert await ada.barriers() == []
    await ada.press("Report")
    await ada.page.get_by_label("What happened?").fill("<b>rude")
    await ada.press("Send the report")
    await ada.sees("Your report was sent.")
    await ada.page.reload()
    await ada.press("Scores")
    await say(eve, "second insult")
    await say(ada, "hello")

    await expect(chat).not_to_contain_text("insult")
    await expect(eve.page.get_by_role("log")).to_contain_text("hello")
    (report,) = (await caller(server, ADMIN_TOKEN).read("/api/admin/reports"))["reports"]
    assert (report["name"], report["reason"]) == ("Eve", "<b>rude")
    assert [said["text"] for said in report["chat"]] == ["first insult"]


async def test_one_who_has_left_is_reported_though_another_has_the_seat(servers, visit, caller):
    server = await servers.start(admin_token=ADMIN_TOKEN)
    ada, eve = await table_of_two(server, visit)
    (room,) = server.node.registry.rooms
    await eve.press("Leave")
    await expect(ada.page.locator(".seat:not([data-empty])")).to_have_count(1)
    await (await server.player("Innocent")).do("join", room=room, seat=1)
    await ada.press("Players")
    await expect(ada.page.get_by_role("listitem", name="Innocent")).to_be_visible()

    await ada.button("Report", ada.page.get_by_role("listitem", name="Eve")).click()
    await ada.page.get_by_label("What happened?").fill("rude")
    await ada.press("Send the report")

    await ada.sees("Your report was sent.")
    (report,) = (await caller(server, ADMIN_TOKEN).read("/api/admin/reports"))["reports"]
    assert (report["name"], report["seat"]) == ("Eve", 1)


async def test_only_the_maker_kicks_and_the_seat_stays_lost(server, visit):
    ada, eve = await table_of_two(server, visit)
    await eve.press("Players")
    await expect(eve.button("Report")).to_be_visible()
    await expect(eve.button("Kick")).to_have_count(0)

    await ada.press("Players")
    await ada.press("Kick")
    await ada.button("Kick", ada.page.get_by_role("dialog", name="Kick Eve?")).click()

    await eve.sees("has sent you away")
    await eve.page.reload()
    await eve.sees("has sent you away")


async def test_one_who_has_gone_can_be_muted_but_with_no_database_not_reported(servers, visit):
    ada, eve = await table_of_two(await servers.start(database="none"), visit)
    await say(eve, "insult")
    await eve.press("Leave")
    await expect(ada.page.locator(".seat:not([data-empty])")).to_have_count(1)

    await ada.press("Players")
    await expect(ada.page.get_by_role("listitem", name="Eve").get_by_role("button")).to_have_text(
        ["Mute"]
    )
    await ada.press("Mute")

    await expect(ada.page.locator(".chats")).to_be_empty()


async def test_a_muted_player_and_a_banned_one_are_told(servers, visit, caller):
    server = await servers.start(admin_token=ADMIN_TOKEN)
    admin, eve = caller(server, ADMIN_TOKEN), await visit(server)
    await eve.open_table("Bluff")
    (room,) = (await admin.read("/api/admin/rooms"))["rooms"]

    await admin.put(f"/api/admin/mutes/{room['players'][0]}", json={"reason": "spam"})
    await eve.page.get_by_label("Chat message").fill("more spam")
    await eve.press("Send")
    await eve.sees("has turned your chat off")
    await admin.put(f"/api/admin/bans/{room['players'][0]}", json={"reason": "spam"})

    await eve.sees("You are banned")
    await eve.press("To the lobby")
    await eve.sees("You are banned")


async def test_one_who_came_is_told_that_the_other_did_not(servers, visit, caller):
    server = await servers.start(admin_token=ADMIN_TOKEN, jwt_secret=JWT_SECRET)
    ada = await visit(server)
    await ada.reaches(f"?token={studio_token('a')}")
    await ada.press("Sign in")
    asked = {"game": "paodekuai", "players": ["a", "b"], "ref": "r", "no_show_seconds": 600}
    room = (await caller(server, ADMIN_TOKEN).do("/api/rooms", **asked))["room"]
    await ada.reaches(room)
    await ada.press("I'm ready")
    await ada.sees("Not ready")

    table = server.node.registry.rooms[room]
    table.room.state.no_show_ms = 1
    await ada.press("Not ready")

    await ada.sees("You win the match, as a player did not come.")


async def test_with_no_client_rooms_the_lobby_offers_none(servers, visit):
    ada = await visit(await servers.start(client_rooms=False))

    await expect(ada.button("Rated game").first).to_be_visible()
    await expect(ada.button("(Play against bots|Quick match|Private table)")).to_have_count(0)
