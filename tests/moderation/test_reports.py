import asyncio

import pytest

from cardhall_server.moderation import reports
from support.archiving import SHORT, chat
from support.calls import ADMIN_TOKEN
from support.waiting import PATIENCE_SECONDS
from support.wire import Table


@pytest.fixture
async def table(server):
    return await server.table("paodekuai", seats=3, hand_size=3)


async def report(table, by=0, seat=1, reason="Rude", **fields):
    fields |= {"room": table.room, "seat": seat, "reason": reason}
    while (reply := await table[by].ask("report", **fields)).get("code") == "unavailable":
        pass
    return reply.get("reason") or reply.get("code") or reply["t"]


async def queue(admin):
    return (await admin.read("/api/admin/reports"))["reports"]


async def test_a_report_from_one_node_is_read_replayed_and_closed_at_another(nodes, caller):
    players = [await nodes[0].player("Ann"), await nodes[1].player("Bob")]
    table, admin = (
        await Table.start(players, "paodekuai", None, SHORT),
        caller(nodes[0], ADMIN_TOKEN),
    )
    await table[0].do("chat", room=table.room, text="You <b>fool</b>")
    await table[1].do("chat", room=table.room, text="Stop")

    for _ in range(2):
        await table[1].do("Report", room=f" {table.room.lower()}", seat="0", reason=" Rude\0 ")

    (found,) = await queue(admin)
    said = [(line["player"], line["name"], line["text"]) for line in found.pop("chat")]
    assert said == [(table[0].id, "Ann", "You <b>fool</b>"), (table[1].id, "Bob", "Stop")]
    assert found == {
        "id": found["id"],
        "at_ms": found["at_ms"],
        "reason": "Rude",
        "room": table.room,
        "game": "paodekuai",
        "round": 1,
        "seat": 0,
        "player": table[0].id,
        "name": "Ann",
        "reporter": table[1].id,
        "reporter_name": "Bob",
    }
    await table.play_defaults()
    assert (await admin.read(f"/api/rooms/{table.room}/rounds/1"))["result"]
    path = f"/api/admin/reports/{found['id'].upper()}"
    assert [(await admin.delete(path)).status_code for _ in range(2)] == [200, 404]
    assert await queue(admin) == []


async def test_the_queue_is_paged_and_outlasts_a_restart(server, table, servers, database, caller):
    for reason in "abc":
        await report(table, reason=reason)
    await server.aclose()

    admin = caller(await servers.start(database=database, admin_token=ADMIN_TOKEN), ADMIN_TOKEN)

    first = await admin.read("/api/admin/reports", limit=2)
    found = (
        first["reports"] + (await admin.read("/api/admin/reports", after=first["next"]))["reports"]
    )
    assert sorted(each["reason"] for each in found) == ["a", "b", "c"]
    assert found == sorted(found, key=lambda each: each["at_ms"])


async def test_the_others_cannot_talk_the_evidence_out_of_a_report(table, admin):
    await chat(table, 12, seat=1)
    await chat(table, 30, seat=2)

    await report(table)

    kept = [f"line {n} of seat 1" for n in range(2, 12)]
    kept += [f"line {n} of seat 2" for n in range(20, 30)]
    assert [line["text"] for line in (await queue(admin))[0]["chat"]] == kept


async def test_stored_chat_with_a_nul_is_reported_without_it(table, admin, monkeypatch):
    # Release bbb04d4 stored chat as it was sent.
    monkeypatch.setattr("cardhall_server.runtime.room_commands.read_chat", lambda text, _: text)
    await table[1].do("chat", room=table.room, text="a\0b")

    assert await report(table) == "ok"

    assert [line["text"] for line in (await queue(admin))[0]["chat"]] == ["ab"]


async def test_leaving_is_no_way_out_and_the_next_to_sit_is_not_blamed(server, table, admin):
    await table[1].do("leave", room=table.room)
    assert await report(table, reason="Gone") == "ok"
    await (await server.player()).do("join", room=table.room)

    assert await report(table, player=table[1].id) == "ok"

    assert [(each["player"], each["name"]) for each in await queue(admin)] == [
        (table[1].id, "P1")
    ] * 2


async def test_the_named_player_is_reported_from_any_seat_and_after_any_time(
    server, table, admin, monkeypatch
):
    await table[1].do("leave", room=table.room)
    await (await server.player()).do("join", room=table.room)
    assert await report(table, seat=2, player=table[1].id) == "ok"
    for text in "abcde":
        await table[2].do("chat", room=table.room, text=text)
    monkeypatch.setattr("cardhall_server.moderation.report_command.RESUMABLE_STEPS", 3)

    assert await report(table, player=table[1].id, reason="Long ago") == "ok"

    assert [(each["player"], each["seat"]) for each in await queue(admin)] == [(table[1].id, 1)] * 2


async def test_a_spectator_reports_and_so_does_a_player_of_a_closed_room(server, table, admin):
    table.append(await server.player())
    assert await report(table, by=3) == "not_seated"
    await table[3].do("join", room=table.room, watch=True)
    assert await report(table, by=3) == "ok"

    await admin.delete(f"/api/admin/rooms/{table.room}")
    table[0] = await server.player(token=table[0].token)

    assert await report(table) == "ok"


async def test_a_bad_report_names_the_cause(servers):
    player = await (await servers.start()).player()
    table = Table([player])
    table.room = (await player.do("join", game="bluff"))["room"]
    await player.do("add_bot", room=table.room)

    assert await report(table, seat=0) == await report(table, seat=1) == "forbidden"
    assert await report(table, seat=2) == await report(table, player="who") == "not_found"
    assert await report(table, seat=4) == "bad_message"
    assert await report(table, reason=" ") == await report(table, reason="x" * 501) == "bad_reason"
    table.room = "BCDFGH"
    assert await report(table) == "not_seated"


async def test_a_player_and_a_server_have_only_so_many_open(table, admin, monkeypatch):
    monkeypatch.setattr(reports, "MOST_OPEN_BY_A_PLAYER", 2)
    monkeypatch.setattr(reports, "MOST_OPEN", 3)
    full = "too_many_open_reports"

    assert [await report(table, reason=reason) for reason in "abca"] == ["ok", "ok", full, "ok"]
    assert [await report(table, by=2, reason=reason) for reason in "ab"] == ["ok", full]

    await admin.delete(f"/api/admin/reports/{(await queue(admin))[0]['id']}")
    assert await report(table, by=2, reason="b") == "ok"


async def test_an_address_sends_only_so_many(servers):
    table = await (await servers.start(dev=False, reports_per_minute=1)).table()

    assert [await report(table), await report(table, by=2)] == ["ok", "too_many_reports"]


async def test_a_move_does_not_wait_behind_a_report(servers, monkeypatch):
    server = await servers.start()
    table = await server.table("paodekuai", **SHORT)
    mover = next(player for player in table if player.prompt)
    written = asyncio.Event()
    monkeypatch.setattr(server.node.database, "write", lambda *args: written.wait())
    monkeypatch.setattr("cardhall_server.runtime.reply_deadlines.REPLY_SECONDS", PATIENCE_SECONDS)

    id = await mover.send("report", room=table.room, seat=1 - mover.seat, reason="Slow")
    await mover.do("move", **mover.default_move())

    assert id not in [message.get("id") for message in mover.messages]
    written.set()
    assert (await mover.reply_to(id))["t"] == "ok"


async def test_an_export_has_own_statss_and_own_lines_and_names_no_reporter(server, table, caller):
    await chat(table, 1, seat=1)
    await report(table)
    await report(table, by=2, reason="Too")

    own, theirs = [await caller(server, p.token).read("/api/players/me/export") for p in table[:2]]

    assert ([each["reason"] for each in own["reports"]], own["reported_chat"]) == (["Rude"], [])
    assert [line["text"] for line in theirs["reported_chat"]] == ["line 0 of seat 1"]
    assert (theirs["reports"], table[0].id in str(theirs)) == ([], False)


async def test_a_deletion_takes_a_players_reports_name_and_chat(server, table, admin, caller):
    await chat(table, 1, seat=1)
    await chat(table, 1, seat=2)
    await report(table)
    await report(table, by=1, seat=0)

    await caller(server, table[1].token).delete("/api/players/me")
    await report(table, by=2)

    found = await queue(admin)
    assert [(each["player"], each["name"]) for each in found] == [
        (table[1].id, "Deleted player")
    ] * 2
    assert [line["name"] for each in found for line in each["chat"]] == ["P2", "P2"]
