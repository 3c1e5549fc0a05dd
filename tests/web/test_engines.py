"""A match in each browser engine, over plain HTTP, through a tab that is frozen and woken."""

from urllib.parse import urlsplit

import pytest

from support.socks import proxy_to
from support.webdriver import DRIVERS, browser
from support.wire import NO_CLOCKS

HOST = "cards.test"
# Ada wins whatever is dealt. Bob passes when he can, and leads only with the lowest card of all,
# which one of her four must beat.
SHORT = NO_CLOCKS | {"seats": 2, "hand_size": 4, "match_rounds": 2, "next_round_seconds": 0}
NOTE_FAULTS = """
window.faults = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(kind, (event) => faults.push(`${kind}: ${event.message ?? event.reason}`));
"""
PROMPT = "return document.querySelector('.controls').dataset.key"


@pytest.fixture
async def server(servers):
    """It soon drops a socket that answers no ping."""
    return await servers.start(ping_seconds=3)


@pytest.fixture(params=DRIVERS)
async def ada(request, server):
    async with (
        proxy_to(urlsplit(server.url).port, HOST) as proxy,
        browser(request.param, proxy) as ada,
    ):
        yield ada


async def play_highest_card(ada):
    await ada.sees(".controls button")
    asked = await ada.run(PROMPT)
    await ada.click(".hand button:last-child")
    await ada.press("Play 1 card")
    await ada.wait_for(f"{PROMPT} !== arguments[0]", asked)


async def play_turn(ada, bob):
    """Whoever's it is."""
    turns = len(bob.seen("played") + bob.seen("passed"))
    await (bob.do("move", **bob.default_move()) if bob.prompt else play_highest_card(ada))
    while len(bob.seen("played") + bob.seen("passed")) == turns:
        await bob.read()


async def hears_of_ada(bob, connected):
    while [event["connected"] for event in bob.seen("presence")[-1:]] != [connected]:
        await bob.read()


async def test_a_match_over_plain_http_outlasts_a_frozen_tab(server, ada):
    bob = await server.player("Bob", max_queue=None)
    room = await bob.create("paodekuai", options=SHORT)
    await bob.do("join", room=room, ready=True)
    await ada.do("url", url=f"http://{HOST}/")
    await ada.run(NOTE_FAULTS)
    assert await ada.run("return [isSecureContext, 'subtle' in crypto]") == [False, False]

    await ada.type("[name=code]", room)
    await ada.click("form.code button", "Join")
    await ada.press("I'm ready")
    await bob.wait_for("round_start")
    while not bob.seen("round_over"):
        await play_turn(ada, bob)
    await ada.sees("[data-result] .mark", "✓ Shuffle checked")

    await ada.press("Next round")
    await bob.do("ready", room=room)
    await bob.wait_for("round_start", 2)
    await play_turn(ada, bob)
    with ada.frozen():
        await hears_of_ada(bob, connected=False)
        await play_turn(ada, bob)
    await hears_of_ada(bob, connected=True)
    while len(bob.seen("round_over")) < 2:
        await play_turn(ada, bob)

    assert (await bob.wait_for("match_over"))["winners"] == [1]
    await ada.sees("[data-result] h2", "You win the match!")
    await ada.sees(f"[data-result] .mark[title^='{room}-2 was dealt as']", "✓ Shuffle checked")
    assert await ada.run("return faults") == []
