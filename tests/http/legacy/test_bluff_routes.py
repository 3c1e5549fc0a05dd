import asyncio

import pytest

from cardhall_engine.cards import DECK
from support.wire import HANDS, NO_CLOCKS


def cid(card):
    return DECK.index(card) + 1


@pytest.fixture
async def four(server, caller):
    """Callers at a stacked table: QS QH 2C, 3C 4C 5C, 6C 7C 8C, 9C TC JC."""
    deal = {"hands": [hand.split() for hand in HANDS]}
    room = await (await server.player()).create(options=NO_CLOCKS, deal=deal)
    callers = [caller(server) for _ in HANDS]
    for each, name in zip(callers, ["Ann", "Bob", "Cy", "Di"], strict=True):
        await each.do("/AddPlayer", name=name, room=room.lower())
    return callers


async def all_accept(*callers):
    return [await each.do("/Objection", DoIt=0) for each in callers][-1]


async def test_a_bluff_is_called(four):
    ann, bob, cy, _ = four
    await ann.do("/Play", c1=cid("QS"), c3=str(cid("2C")), c4="null", s="q")
    assert await cy.read("/HeSaidWhat") == {"mesg": "Q", "mesh": "Q"}
    assert await cy.read("/WhoPlaysNext") == 2

    verdict = await cy.do("/Objection", DoIt="1")

    assert verdict == {"success": "Ann was bluffing, so Ann takes the pile of 2.", "bluff": "TRUE"}
    late = 409, "stale_prompt", "No play is waiting for your answer."
    assert await bob.refusal("/Objection", DoIt=1) == late
    assert await bob.read("/WhoPlaysNext") == 3
    assert await ann.read("/GetPlayersHand") == [
        {"Cid": 12, "Figure": "Q", "Class": "heart"},
        {"Cid": 28, "Figure": "2", "Class": "club"},
        {"Cid": 51, "Figure": "Q", "Class": "spade"},
    ]


async def test_the_winner_comes_with_the_last_acceptance_and_may_play_again(four):
    ann, *others = four
    await ann.do("/Play", c1=cid("QS"), c2=cid("QH"), c3=cid("2C"), s=10)
    assert await ann.read("/ShowGamesStatus") == [{"Status": "Playing"}]

    assert (await all_accept(*others))["winner"] == 1

    assert await ann.read("/ShowGamesStatus") == [{"Status": "Finished", "Result": "P1"}]
    await ann.do("/AddPlayer", name="Ann")
    assert await ann.read("/ShowGamesStatus") == [{"Status": "Waiting"}]
    assert await ann.read("/ShowUsernames") == [{"Username": "Ann"}]
    assert await others[0].read("/ShowGamesStatus") == [{"Status": "Finished", "Result": "P1"}]


async def test_each_kind_of_play_has_its_own_route(four):
    ann, bob, cy, di = four
    assert (await ann.refusal("/PlaySameRound", c1=cid("QS")))[2] == "You lead, with /Play."
    await ann.do("/Play", c1=cid("QS"), s="A")
    assert (await bob.read("/HeSaidWhat"))["mesg"] == "1"
    await all_accept(bob, cy, di)

    assert "/PlaySameRound" in (await bob.refusal("/Play", c1=cid("3C"), s="1"))[2]
    assert await bob.refusal("/PlaySameRound", c1=51) == (
        422,
        "illegal_move",
        "You don't hold 51. Your hand is 29 30 31.",
    )
    assert await bob.do("/PlaySameRound", c1=0, c2="", c3=None) == {"success": "Passed"}


async def test_a_named_prompt_makes_a_resend_safe_and_a_late_objection_stale(four):
    ann, bob, cy, di = four
    await ann.do("/Play", c1=cid("QS"), s="Q")
    asked = await cy.get("/WhoPlaysNext")
    assert asked.headers["Cardhall-Moves"] == "object, accept"
    prompt = asked.headers["Cardhall-Prompt"]

    verdict = await bob.do("/Objection", DoIt=1, prompt=prompt)
    await ann.do("/Play", c1=cid("2C"), s="Q")

    assert await bob.do("/Objection", DoIt=1, prompt=prompt) == verdict
    assert verdict["bluff"] == "FALSE"
    assert (await di.refusal("/Objection", DoIt=1, prompt=prompt))[1] == "stale_prompt"


async def test_strangers_fill_one_table_and_the_fifth_opens_the_next(server, caller):
    onlooker, names = caller(server), ["Μπάμπης", "李小龙", "<b>Sakis</b>", 'a"b\\']
    assert await onlooker.read("/ShowGamesStatus") == [{"Status": "Not active"}]
    assert await onlooker.read("/ShowUsernames") == []

    rooms = [(await caller(server).do("/AddPlayer", name=name))["room"] for name in names]

    assert len(set(rooms)) == 1
    assert await onlooker.read("/index.php/showusernames/") == [{"Username": n} for n in names]
    assert await onlooker.read("/ShowGamesStatus") == [{"Status": "Playing"}]
    assert (await caller(server).do("/AddPlayer", name="Eve"))["room"] != rooms[0]
    assert await onlooker.read("/ShowUsernames") == [{"Username": "Eve"}]
    assert await onlooker.read("/ShowGamesStatus", room=rooms[0]) == [{"Status": "Playing"}]
    assert (await onlooker.get("/GetPlayersHand", params={"room": rooms[0]})).status_code == 401


async def test_a_crowd_on_two_nodes_is_all_seated(nodes, caller):
    callers = [caller(nodes[number % 2]) for number in range(12)]

    added = await asyncio.gather(*(each.do("/AddPlayer", name="P") for each in callers))

    rooms = [reply["room"] for reply in added]
    for each, room in zip(callers, rooms, strict=True):
        assert len(await each.read("/ShowUsernames")) == rooms.count(room)


async def test_adding_again_keeps_the_seat_and_another_name_needs_another_jar(server, caller):
    ann = caller(server)
    added = await ann.do("/AddPlayer", name="Ann")

    assert await ann.do("/AddPlayer", name=" Ann ") == added
    status, _, message = await ann.refusal("/AddPlayer", name="Bob")
    assert (status, "cookie jar" in message) == (403, True)
    await ann.do("/room/leave")
    assert (await ann.do("/AddPlayer", name="Bob"))["token"] != added["token"]


async def test_a_table_of_another_game_is_refused(server, caller):
    room = await (await server.player()).create("paodekuai")

    status, _, message = await caller(server).refusal("/AddPlayer", name="Ann", room=room)

    assert (status, "paodekuai" in message) == (400, True)
