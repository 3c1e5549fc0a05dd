"""The routes of players, matches and leaderboards, on both databases."""

from urllib.parse import quote

import pytest
from openskill.models import BradleyTerryFull

from cardhall_server.http.cursors import cursor_of
from cardhall_server.matches import queries
from cardhall_server.matches.writing import record_matches
from support.calls import ADMIN_TOKEN, JWT_SECRET, studio_token
from support.finished import finished, shown
from support.wire import NO_CLOCKS, Table

BOARD = "/api/leaderboards/paodekuai"


async def record(server, *matches):
    await server.node.database.write(record_matches, matches)


async def pages_of(caller, path, key, **query):
    pages = [await caller.read(path, **query)]
    while pages[-1]["next"]:
        pages.append(await caller.read(path, **query, after=pages[-1]["next"]))
    return [entry for page in pages for entry in page[key]]


async def reserve_rated(server, admin, **options):
    options = NO_CLOCKS | {"object_seconds": None, "hand_size": 3, **options}
    asked = {"game": "paodekuai", "players": ["a", "b"], "ref": "r", "options": options}
    reserved = await admin.do("/api/rooms", rated=True, **asked)
    table = Table([await server.player(token=studio_token(id)) for id in "ab"])
    table.room = reserved["room"]
    for player in table:
        await player.do("join", room=table.room, ready=True)
    for player in table:
        await player.wait_for("round_start")
    return table


async def test_a_rated_reservation_is_rated_through_any_node(servers, redis, database, caller):
    settings = {"admin_token": ADMIN_TOKEN, "jwt_secret": JWT_SECRET}
    one, other = await servers.cluster(redis=redis.url, database=database, **settings)
    table = await reserve_rated(one, caller(one, ADMIN_TOKEN))

    await table.play_defaults()

    over, anyone = await table[0].wait_for("match_over"), caller(other)
    match = await shown(caller(other, studio_token("a")), f"/api/matches/{over['id']}")
    assert [match[name] for name in ("ranks", "totals", "rounds", "rated")] == [
        over["ranks"],
        over["totals"],
        1,
        True,
    ]
    model = BradleyTerryFull()
    skills = model.rate([[model.rating()], [model.rating()]], over["ranks"])
    for id, (skill,) in zip("ab", skills, strict=True):
        assert (await anyone.read(f"/api/players/{id}"))["ratings"]["paodekuai"]["mu"] == skill.mu
    assert match["ratings"] == [{"before": 0, "after": skill.ordinal()} for (skill,) in skills]


async def test_each_match_takes_a_rating_up_where_the_last_left_it(server, caller):
    await record(server, finished("a", "b"), finished("bot-1", "a"))
    await record(server, finished("a", "b", rated=False), finished("a", "b"))

    listed = (await caller(server).read("/api/players/a/matches"))["matches"]

    (third, _), unrated, (bot, second), (first, _) = (match["ratings"] for match in listed)
    assert (unrated, bot) == ([None, None], None)
    now = (await caller(server).read("/api/players/a"))["ratings"]["paodekuai"]["rating"]
    assert [first["before"], second["before"], third["before"], now] == [
        0,
        first["after"],
        second["after"],
        third["after"],
    ]


@pytest.mark.parametrize("on_leave", ["bot", "end", "forfeit"])
async def test_leaving_a_rated_match_loses_it(servers, caller, on_leave):
    server = await servers.start(admin_token=ADMIN_TOKEN, jwt_secret=JWT_SECRET)
    table = await reserve_rated(server, caller(server, ADMIN_TOKEN), on_leave=on_leave)

    await table[0].do("leave", room=table.room)
    while not table[1].seen("match_over"):
        if table[1].prompt:
            move, table[1].prompt = table[1].default_move(), None
            await table[1].ask("move", **move)
        else:
            await table[1].read()

    await shown(caller(server), "/api/players/a")
    rows = (await caller(server).read(BOARD))["players"]
    assert [(row["place"], row["player"], row["wins"]) for row in rows] == [
        (1, "b", 1),
        (2, "a", 0),
    ]


async def test_an_id_may_hold_any_text(server, caller):
    ids = ["a", "a/matches", "me/export", "/é?#%2F 😀", "' OR 1=1 --", "me"]
    await record(server, *(finished(id, "bot-1") for id in ids))
    anyone = caller(server)

    for id in ids:
        # `read` would take an escaped slash for another of the document's paths.
        path = f"/api/players/{quote(id, safe='')}"
        profile = await anyone.send(anyone.build_request("GET", path))
        listed = await anyone.send(anyone.build_request("GET", f"{path}/matches"))
        assert profile.json()["name"] == f"Name of {id}"
        assert [match["players"][0] for match in listed.json()["matches"]] == [id]
        assert (await anyone.read(BOARD, around=id, limit=1))["players"][0]["player"] == id
    assert (await caller(server, studio_token("a")).read("/api/players/me"))["player"] == "a"
    for path in "players/nobody", "players/%00", "players/%00/matches", "matches/%00":
        assert (await anyone.get(f"/api/{path}")).status_code == 404


async def test_private_matches_are_for_their_players_and_the_admin(server, caller, monkeypatch):
    monkeypatch.setattr(queries, "MOST_SEARCHED", 3)
    tables = ["ab", "bc", "bc", "bc", "bc", "ac", "AB", "ab", "bc", "AC", "AB", "ab", "ac"]
    matches = [finished(*ids.lower(), private=ids.islower()) for ids in tables]
    await record(server, *matches)

    for reader in None, "a", "b", "d", ADMIN_TOKEN:
        client = caller(server, reader if reader in (None, ADMIN_TOKEN) else studio_token(reader))
        allowed = [
            match.over.id
            for match in reversed(matches)
            if "a" in match.over.players
            and (not match.private or reader in (ADMIN_TOKEN, *match.over.players))
        ]
        for limit in 1, 2, 50:
            listed = await pages_of(client, "/api/players/a/matches", "matches", limit=limit)
            assert [match["id"] for match in listed] == allowed
        status = (await client.get(f"/api/matches/{matches[0].over.id.lower()}")).status_code
        assert status == {None: 401, "d": 403}.get(reader, 200)


async def test_a_leaderboard_is_paged_and_ties_share_a_place(server, caller):
    await record(server, finished("a", "b"), finished("c", "d"), finished("e", "f", rated=False))
    anyone = caller(server)

    for season in "", " 2027-1 ":
        rows = await pages_of(
            anyone, "/api/leaderboards/PaoDeKuai", "players", season=season, limit=1
        )
        assert [(row["place"], row["player"]) for row in rows] == [
            *zip((1, 1, 3, 3), "cadb", strict=True)
        ]
    assert rows[0]["name"] == "Name of c"
    onwards = await pages_of(anyone, BOARD, "players", around="a", limit=1)
    assert [row["player"] for row in onwards] == [*"adb"]
    assert (await anyone.read(BOARD, season="2027-02"))["players"] == []


async def test_bad_input_is_refused_with_its_cause(server, caller):
    await record(server, finished("a", "b"))
    cursors = "é", "x", "AAAA", *map(cursor_of, [(float("nan"), "a"), (1.0, "\0"), (2**63, 1), ()])
    cases = [
        *((BOARD, {"season": text}, 400, "`season`") for text in ("2027-13", "january", "\0")),
        *((BOARD, {"after": cursor}, 400, "`after`") for cursor in cursors),
        *(("/api/players/a/matches", {"after": cursor}, 400, "`after`") for cursor in cursors),
        (BOARD, {"around": "c\0"}, 404, "`around`"),
        (BOARD, {"limit": 0}, 400, "limit"),
        ("/api/leaderboards/chess", {}, 400, "no game 'chess'"),
    ]

    for path, query, status, cause in cases:
        reply = await caller(server).get(path, params=query)
        assert (reply.status_code, cause in reply.json()["message"]) == (status, True), query


async def test_a_guest_is_renamed_but_not_in_past_matches(server, caller):
    guest = await server.player("Ada")
    client = caller(server, guest.token)
    assert (await client.patch("/api/players/me", json={"name": "Bea"})).json()["name"] == "Bea"
    assert (await client.get(f"/api/players/{guest.id}")).status_code == 404
    await record(server, finished(guest.id, "b", names=("Ada", "B")))

    renamed = (await client.patch("/api/players/me", json={"name": "  Cy  d "})).json()
    await record(server, finished(guest.id, "b", names=("Ada", "B")))

    welcome = (await server.player(token=renamed["token"])).welcome
    assert (welcome["player"], welcome["name"]) == (guest.id, "Cy d")
    assert (await client.read(f"/api/players/{guest.id}"))["name"] == "Cy d"
    assert (await client.read("/api/players/me/matches"))["matches"][1]["names"][0] == "Ada"
    assert (await client.patch("/api/players/me", json={"name": "\0"})).status_code == 400
    signed_in = await caller(server, studio_token("b")).patch("/api/players/me", json={"name": "X"})
    assert signed_in.json()["reason"] == "not_a_guest"


async def test_a_page_of_another_origin_may_rename(servers, caller):
    server = await servers.start(origins=["https://game.example"])
    asked = {"Origin": "https://game.example", "Access-Control-Request-Method": "PATCH"}

    assert (await caller(server).options("/api/players/me", headers=asked)).status_code == 200


async def test_a_deleted_guest_stays_out_of_past_matches(server, caller):
    gone = await server.player("Gone")
    client, match = caller(server, gone.token), finished(gone.id, "b", names=("Gone", "B"))
    await record(server, match)

    assert (await client.delete("/api/players/me")).status_code == 200
    assert (await client.patch("/api/players/me", json={"name": "Gone"})).status_code == 200

    assert (await client.get(f"/api/players/{gone.id}")).status_code == 404
    kept = await client.read(f"/api/matches/{match.over.id}")
    assert (kept["names"], kept["ranks"]) == (["Deleted player", "B"], [1, 2])
    assert gone.id not in kept["players"]
    assert [change is None for change in kept["ratings"]] == [True, False]
    for season in "", "2027-01":
        rows = (await client.read(BOARD, season=season))["players"]
        assert [(row["place"], row["player"]) for row in rows] == [(1, "b")]
    export = await client.read("/api/players/me/export")
    assert [export[part] for part in ("name", "ratings", "seasons", "matches")] == [
        None,
        {},
        {},
        [],
    ]
    assert (await caller(server).delete("/api/players/me")).status_code == 401


@pytest.mark.parametrize(("away", "status"), [(True, 503), (False, 403)])
async def test_every_route_says_that_the_database_is_away_or_off(servers, caller, away, status):
    server = await servers.start(database="" if away else "none", admin_token=ADMIN_TOKEN)
    client = caller(server, (await server.player()).token)
    assert (await client.read("/api/games"))["database"] == away
    if away:
        await server.node.database.close()
    paths = "players/a", "players/a/matches", "matches/x", "leaderboards/bluff", "players/me/export"
    routes = [*(("GET", path) for path in paths), ("PATCH", "players/me"), ("DELETE", "players/me")]

    for method, path in routes:
        reply = await client.request(method, f"/api/{path}", params={"name": "Bea"})
        assert (reply.status_code, "database" in reply.json()["message"]) == (status, True)
    asked = {"game": "paodekuai", "players": ["a", "b"], "ref": "r", "rated": "true"}
    reply = await caller(server, ADMIN_TOKEN).post("/api/rooms", json=asked)
    assert reply.status_code == (200 if away else 403)


async def test_deletions_from_one_address_are_limited(servers, caller):
    server = await servers.start(dev=False, guests_per_minute=1, jwt_secret=JWT_SECRET)
    client = caller(server, studio_token("a"))

    replies = [await client.delete("/api/players/me") for _ in range(2)]

    assert [reply.json().get("reason") for reply in replies] == [None, "too_many_deletions"]
