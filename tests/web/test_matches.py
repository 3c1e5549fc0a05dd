"""Matches of games that have no table of their own, by clicking."""

import pytest
from playwright.async_api import expect

import colours
import gin_rummy
from cardhall_engine.registry import GAMES
from support.browser import CORNER, PHONE
from support.wire import NO_CLOCKS

QUICK = NO_CLOCKS | {"pause_seconds": 0.01, "next_round_seconds": 0}


@pytest.fixture(autouse=True)
def _the_examples_are_installed(monkeypatch):
    for game in colours.GAME, gin_rummy.GAME:
        monkeypatch.setitem(GAMES, game.name, game)


async def by_default(person, buttons):
    if "Default" in buttons:
        await person.page.keyboard.press("d")


async def stacked_match(server, game, hands, kitty, sockets=1, **options):
    """Sockets take the first seats."""
    players = [await server.player(f"P{seat}") for seat in range(sockets)]
    deal = {"hands": [hand.split() for hand in hands], "kitty": kitty.split(), "first": 0}
    options = QUICK | {"seats": len(hands)} | options
    room = await players[0].create(game, options=options, deal=deal)
    for player in players:
        await player.do("join", room=room, ready=True)
    return room, players


@pytest.mark.parametrize("game", ["hearts", "spades"])
async def test_a_match_of_tricks_says_who_won_it(server, visit, game):
    room = await (await server.player()).create(game, options=QUICK | {"match_rounds": 1})
    ada = await visit(server)
    await ada.sit(room)
    await ada.press("Normal bots")

    await ada.play_out(by_default)

    match = server.node.registry.rooms[room].room.state.last_match
    heading = ada.result.get_by_role("heading")
    await expect(heading).to_contain_text("the match!")
    for seat, name in enumerate(["You", "Bot 2", "Bot 3", "Bot 4"]):
        assert (name in await heading.inner_text()) == (seat in match.winners)
    await ada.sees("Shuffle checked")


async def test_holdem_with_an_empty_seat_to_the_last_chip(server, visit):
    hands, board = ["7C 2D", "AS AH", ""], "KS 9H 5D 4C JS"
    options = {"min_seats": 2, "start_seconds": 0, "stack": 50}
    room, (other,) = await stacked_match(server, "holdem", hands, board, **options)
    ada = await visit(server, PHONE)
    await ada.sit(room)
    await other.wait_for("your_turn")
    await other.do("move", **other.default_move() | {"move": {"t": "call"}})

    await ada.page.locator(".controls [name=to]").fill("50")
    assert await ada.barriers() == []
    await ada.press("Raise")
    while (other.prompt or {}).get("to_call") != 40:
        await other.read()
    await other.do("move", **other.default_move() | {"move": {"t": "call"}})

    await expect(ada.result.get_by_role("heading")).to_have_text("You win the match!")
    await expect(ada.result.get_by_role("rowheader")).to_have_text(["Ada", "P0"])


async def test_a_card_of_a_games_own_deck_jumps_in(server, visit):
    hands = ["R5 G1 G2", "B1 B2 B3", "R5 G+2"]
    room, (first, _) = await stacked_match(server, "colours", hands, "R9 Y1 Y2 Y3", 2, target=1)
    ada = await visit(server)
    await ada.sit(room)
    await first.wait_for("your_turn")
    await first.do("move", **first.default_move() | {"move": {"t": "play", "card": "R5"}})

    await expect(ada.button("Jump in")).to_be_disabled()
    assert await ada.hand() == ["G+2", "R5"]
    await ada.cards.last.click(position=CORNER)
    await ada.press("Jump in")
    await expect(ada.cards).to_have_count(1)
    await ada.press("Call")

    await ada.sees("You called.")


async def test_melds_are_typed_with_semicolons(server, visit):
    hands = ["KS KH QD JC 9S 9H 8D 8C 6H TC", "AS 2S 3S 4H 4D 4C 5D 6D 7D QC"]
    room, (other,) = await stacked_match(server, "gin_rummy", hands, "4S 2C 3C 5C 7C", target=10)
    ada = await visit(server)
    await ada.sit(room)
    await other.wait_for("your_turn")
    await other.do("move", **other.default_move())

    await ada.press("Take")
    await expect(ada.cards).to_have_count(11)
    await ada.pick("queen of clubs")
    await ada.page.locator("[name=melds]").fill("as 2s 3s; 4h, 4d, 4c, 4s; 5d 6d 7d")
    await ada.press("Knock")
    while "lay_down" not in (other.prompt or {}).get("moves", ()):
        await other.read()
    await other.do("move", **other.default_move())

    await expect(ada.result.get_by_role("heading")).to_have_text("You win the match!")


@pytest.mark.parametrize(
    ("game", "shown"),
    [
        ("Bluff", {"rounds"}),
        ("Hearts", {"next_round_seconds"}),
        ("Colours", {"min_seats", "next_round_seconds"}),
    ],
)
async def test_the_form_has_only_the_options_that_the_game_has_a_use_for(
    server, visit, game, shown
):
    ada = await visit(server)

    await ada.press("Private table", game)

    inputs = ada.page.get_by_role("dialog").locator("[name]")
    names = set(await inputs.evaluate_all("inputs => inputs.map(input => input.name)"))
    assert (
        names & {"rounds", "matches", "min_seats", "next_round_seconds", "pause_seconds"} == shown
    )
