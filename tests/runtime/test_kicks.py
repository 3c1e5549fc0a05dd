async def seated(server, count):
    players = [await server.player(f"P{seat}") for seat in range(count)]
    room = await players[0].create(private=True)
    return room, players, [await player.do("join", room=room) for player in players]


async def test_a_kicked_player_is_told_and_may_only_watch(server):
    room, (maker, guest), snapshots = await seated(server, 2)

    await maker.do("KICK", room=f" {room.lower()} ", seat="1")

    assert [snapshot.get("kicks_between") for snapshot in snapshots] == ["rounds", None]
    assert (await guest.next("detached"))["code"] == "kicked"
    assert (await guest.ask("join", room=room))["reason"] == "kicked"
    assert (await guest.do("join", room=room, watch=True))["seat"] is None


async def test_one_who_was_away_learns_of_it_by_resuming(server):
    room, (maker, guest), _ = await seated(server, 2)
    await guest.close()
    await maker.wait_for("presence")

    await maker.do("kick", room=room, seat=1)

    back = await server.player(token=guest.token)
    assert (await back.ask("join", room=room, since=guest.seq))["reason"] == "kicked"


async def test_the_maker_need_not_have_joined(server):
    maker, guest = await server.player(), await server.player()
    room = await maker.create(private=True)
    await guest.do("join", room=room)

    assert (await maker.do("kick", room=room, seat=0))["t"] == "ok"

    assert (await guest.next("detached"))["code"] == "kicked"


async def test_a_kick_outlasts_its_node_and_holds_over_http(servers, redis, caller):
    first = await servers.start(redis=redis.url)
    room, (maker, guest), _ = await seated(first, 2)
    await maker.do("kick", room=room, seat=1)
    await first.aclose()

    second = await servers.start(redis=redis.url)

    status, _, message = await caller(second, guest.token).refusal("/AddPlayer", room=room)
    assert (status, "kicked" in message) == (403, True)
