"""Matches over real sockets: on each store and transport, and relayed."""

import pytest

from support.peek import STILL, deal_again, play_rounds

pytestmark = pytest.mark.usefixtures("peek")


async def test_a_match_runs_through_its_pauses_and_rounds_unasked(server):
    brisk = STILL | {"pause_seconds": 0.01, "next_round_seconds": 0.01}
    table = await server.table("peek", seats=2, **brisk)

    for number in (1, 2):
        await table[0].wait_for("round_start", number)
        await table.play_defaults(2)

    over = await table[1].wait_for("match_over")
    assert (over["totals"], over["ranks"], len(table[1].seen("settled"))) == ([0, 2], [2, 1], 2)


async def test_the_first_to_take_an_offer_has_it(server):
    table = await server.table("peek", seats=3, **STILL)
    cheer = {"room": table.room, "move": {"t": "cheer"}}
    cheer["prompt"] = (await table[2].wait_for("offer"))["prompt"]

    await table[2].do("move", **cheer)

    assert (await table[2].do("move", **cheer))["duplicate"]
    assert await table[1].refusal("move", **cheer) == "stale_prompt"
    await table.catch_up()
    assert [p.seen("cheered")[0]["whisper"] for p in table] == ["good luck", "...", "good luck"]
    assert table[0].seen("offer") == []


async def test_a_resume_brings_the_open_offer_and_a_missed_match_over(server):
    table = await server.table("peek", seats=2, target=1, **STILL)
    await play_rounds(table, 1)
    await deal_again(table)
    back = await server.player(token=table[1].token)

    reply = await back.do("join", room=table.room, since=0)

    assert reply["offer"] == table[1].seen("offer")[-1]
    missed = [event for message in back.messages for event in message.get("events", ())]
    assert table[1].seen("match_over")[0] in missed


async def test_a_seat_that_sits_out_is_dealt_nothing_until_it_is_back(server):
    table = await server.table("peek", seats=3, ring=True, **STILL)

    for out in (True, False):
        await table[1].do("sit_out", room=table.room, out=out)
        await play_rounds(table, 1)
        await deal_again(table)

    counts = [start["counts"] for start in table[0].seen("round_start")]
    assert counts == [[1, 1, 1], [1, 0, 1], [1, 1, 1]]


async def test_a_seat_can_be_chosen_and_sitting_out_may_be_refused(server):
    player = await server.player()
    room = await player.create("peek")

    assert (await player.do("join", room=room, seat=1))["seat"] == 1
    assert await player.refusal("sit_out", room=room) == "forbidden"
