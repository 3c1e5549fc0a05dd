import pytest

from support.waiting import until_async
from support.wire import NO_CLOCKS

DEAL = {"hands": [["3S", "3H", "AD"], ["4C", "5C"]], "first": 0}


async def mixed_table(server, caller, deal=DEAL, **options):
    """Li over HTTP, and Ada on a socket."""
    li, ada = caller(server), await server.player()
    room = await ada.create("paodekuai", options=NO_CLOCKS | {"seats": 2} | options, deal=deal)
    li.joined = await li.do("/room/join", name="Li", roomId=room)
    await ada.do("join", room=room, ready=True)
    await li.do("/game/prepare")
    await ada.wait_for("round_start")
    return li, ada


async def test_a_round_between_http_and_a_socket(server, caller):
    li, ada = await mixed_table(server, caller, rounds=1)
    hand = await li.read("/game/getcards")
    assert (hand["myCards"], hand["turn"], hand["hints"][0]) == ("1_3|2_3|4_1", 0, "1_3")
    assert (await li.refusal("/game/roundover"))[0] == 403
    assert (await li.refusal("/game/stepcards", cards="1_3|4_1"))[2].startswith("1_3 4_1 is not")

    await li.do("/game/stepcards", cards=" 1_3| 2_3|")
    await ada.wait_for("your_turn")
    await ada.do("move", **ada.default_move())
    await li.do("/game/stepcards", cards=["4_1"])

    over = await ada.wait_for("round_over")
    await ada.wait_for("room_closed")
    outcome = await li.do("/game/roundover")
    assert (outcome["winners"], outcome["scores"]) == (over["winners"], over["scores"])


async def test_a_misread_code_that_seats_a_caller_serves_every_route(server, caller):
    li, ada = caller(server), await server.player()
    table = {"options": NO_CLOCKS | {"seats": 2, "rounds": 1}, "deal": DEAL}
    misread = str.maketrans("BGSZ8652", "8652BGSZ")
    while (room := await ada.create("paodekuai", **table)) == (typed := room.translate(misread)):
        pass
    await li.do("/room/join", name="Li", roomId=typed)
    await li.do("/room/leave", roomId=typed)
    assert (await li.refusal("/game/prepare", roomId=room))[1] == "not_seated"

    await li.do("/room/join", roomId=typed)
    await ada.do("join", room=room, ready=True)
    await li.do("/game/prepare", roomId=typed)
    hand = await li.read("/game/getcards", roomId=typed, poolId=f"{room}-1")
    assert hand["myCards"] == "1_3|2_3|4_1"
    await li.do("/game/stepcards", roomId=typed, cards="1_3|2_3")
    await ada.wait_for("your_turn")
    await ada.do("move", **ada.default_move())
    await li.do("/game/stepcards", roomId=typed, cards="4_1")
    await ada.wait_for("room_closed")

    assert (await li.do("/game/roundover", roomId=typed))["winners"] == [0]


async def test_four_callers_finish_a_quick_match_and_then_see_its_pool(server, caller):
    callers = [caller(server) for _ in range(4)]
    seats = [(await each.do("/room/join", name="P"))["seat"] for each in callers]
    assert seats == [0, 1, 2, 3]
    assert (await callers[0].get("/game/getcards")).status_code == 403
    for each in callers:
        await each.do("/game/prepare")
    first = await callers[0].read("/game/getcards")
    assert first["Cardpool"]["cards"] == ""

    while (turn := (await callers[0].read("/game/getcards"))["turn"]) is not None:
        hints = (await callers[turn].do("/game/getcards"))["hints"]
        await callers[turn].do("/game/stepcards", cards=hints[0] if hints else None)
    for each in callers:
        await each.do("/game/prepare")

    past = await callers[0].read("/game/getcards", POOLID=first["Cardpool"]["Poolid"].lower())
    assert past["Cardpool"]["cards"].split("|")[::4] == first["myCards"].split("|")
    now = (await callers[0].read("/game/getcards"))["Cardpool"]
    assert (now["roundCount"], now["cards"]) == (2, "")


async def test_no_card_is_drawn_twice_on_whichever_node(nodes, caller):
    li, _ = await mixed_table(nodes[0], caller)
    elsewhere = caller(nodes[1], li.joined["token"])
    await li.do("/game/stepcards", cards="1_3")

    draws = [
        (await each.read("/game/getcards", cardsCount=2))["myCards"] for each in (li, elsewhere, li)
    ]

    assert draws == ["1_3|2_3", "4_1", ""]
    assert (await elsewhere.read("/game/getcards"))["myCards"] == "2_3|4_1"


async def test_a_player_moves_over_http_and_is_pushed_to_on_its_own_socket(server, caller):
    li, _ = await mixed_table(server, caller)
    socket = await server.player(token=li.joined["token"])
    await socket.do("join", room=li.joined["Roomid"])

    await li.do("/game/stepcards", cards="1_3")

    assert (await socket.wait_for("played"))["cards"] == ["3S"]
    await socket.do("chat", room=socket.room, text="The seat is still this socket's too")
    await li.do("/room/leave")
    assert (await socket.next("detached"))["code"] == "removed"
    assert (await li.refusal("/game/prepare"))[1] == "not_seated"
    assert (await li.do("/room/leave"))["ErrorCode"] == 0


async def test_a_player_is_connected_while_it_keeps_calling(servers, caller):
    server = await servers.start(calling_seconds=0.1)
    li, ada = await mixed_table(server, caller)
    assert (await ada.wait_for("presence"))["connected"] is False
    seen = len(ada.seen("presence"))

    await li.read("/game/getcards")

    while not any(presence["connected"] for presence in ada.seen("presence")[seen:]):
        await ada.read()


async def test_a_caller_outlasts_its_socket(server, caller):
    li, ada = await mixed_table(server, caller)
    socket = await server.player(token=li.joined["token"])
    await socket.do("join", room=ada.room)

    await socket.close()
    await li.do("/game/stepcards", cards="1_3")

    await ada.wait_for("played")
    assert ada.seen("presence") == []


async def test_a_table_that_nobody_calls_expires(servers, caller):
    server = await servers.start(calling_seconds=0.1, idle_seconds=0.1)
    await caller(server).do("/AddPlayer", name="Ann")

    async def gone():
        return await caller(server).read("/ShowGamesStatus") == [{"Status": "Not active"}]

    assert await until_async(gone)


@pytest.mark.parametrize("lost", ["request", "reply"])
async def test_a_move_whose_commit_is_in_doubt_is_made_once(server, caller, lost):
    li, ada = await mixed_table(server, caller)
    server.store.spoil_next = lost

    await li.do("/game/stepcards", cards="1_3")

    await ada.wait_for("your_turn")
    assert len(ada.seen("played")) == 1


async def test_a_player_at_several_tables_is_asked_which(server, caller):
    ada = await server.player()
    rooms = [await ada.create("paodekuai") for _ in range(2)]
    for room in rooms:
        await ada.do("join", room=room)
    calls = caller(server, ada.token)

    status, _, message = await calls.refusal("/game/prepare")

    assert (status, all(room in message for room in rooms)) == (400, True)
    await calls.do("/game/prepare", room=rooms[1])
    assert (await ada.wait_for("player_ready"))["ready"]


async def test_leaving_twice_leaves_one_table(server, caller):
    li = caller(server)
    kept = await li.do("/room/join", name="Li", roomId=0)
    await li.do("/room/join", game="bluff")

    await li.do("/room/leave")
    status, _, message = await li.refusal("/room/leave")

    assert (status, kept["Roomid"] in message) == (400, True)
    assert (await server.player(token=kept["token"])).welcome["rooms"] == [kept["Roomid"]]


async def test_the_game_routes_pass_over_a_later_table_of_bluff(server, caller):
    li, ada = await mixed_table(server, caller)
    await li.do("/AddPlayer")

    await li.do("/game/stepcards", cards="1_3 2_3")

    assert (await ada.wait_for("played"))["combo"] == "pair"


async def test_a_play_that_was_cut_off_is_no_pass(server, caller):
    li, ada = await mixed_table(server, caller, deal=DEAL | {"first": 1})
    await ada.do("move", **ada.default_move())
    body = b'--x\r\nContent-Disposition: form-data; name="cards"\r\n\r\n4_1'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}

    reply = await li.post("/game/stepcards", content=body, headers=headers)

    assert (reply.status_code, (await li.read("/game/getcards"))["turn"]) == (400, 0)


async def test_a_pool_may_be_written_with_any_dash(server, caller):
    li, ada = await mixed_table(server, caller)

    hand = await li.read("/game/getcards", poolId=f"{ada.room}\u2013\uff11")

    assert hand["Cardpool"]["Poolid"] == f"{ada.room}-1"


async def test_another_rooms_pool_and_a_closed_room_are_refused(server, caller, admin):
    li, ada = await mixed_table(server, caller)
    assert (await li.refusal("/game/getcards", roomId=ada.room, poolId="BBBBBB-1"))[0] == 400

    await admin.delete(f"/api/admin/rooms/{ada.room}")

    assert (await li.refusal("/game/roundover"))[:2] == (404, "no_such_room")
