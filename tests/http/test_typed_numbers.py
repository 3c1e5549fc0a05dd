"""A number that is typed with separators is refused by name, wherever it is given."""

import pytest
from msgspec import Struct

from cardhall_engine.field_types import type_of
from cardhall_engine.games.holdem import GAME
from cardhall_engine.number_separators import refuse_separators
from cardhall_engine.parsing import read_move, read_options
from support.calls import ADMIN_TOKEN
from support.processes import cardhall

TYPED = "10.000", " 10,000", "1.000.000", "1,000.50", "10 000", "10'000", "10_000", "1,5"


@pytest.mark.parametrize("text", TYPED)
def test_in_options_and_moves(text):
    with pytest.raises(ValueError, match="`stack` is ambiguous"):
        read_options(GAME, {"stack": text})
    with pytest.raises(ValueError, match="`turn_seconds` is ambiguous"):
        read_options(GAME, {"turn_seconds": text})
    with pytest.raises(ValueError, match="`to` is ambiguous"):
        read_move(GAME, {"t": "raise", "to": text})


def test_what_has_one_reading_is_taken():
    options = read_options(GAME, {"stack": "10.0", "turn_seconds": "1.5", "bot_seconds": "0.250"})

    assert (options.stack, options.turn_seconds, options.bot_seconds) == (10, 1.5, 0.25)


def test_at_any_depth_but_not_where_text_may_stand():
    class Bets(Struct):
        chips: dict[str, tuple[int | None, ...]] = {}
        label: int | str = 0

    refuse_separators({"label": "1.000"}, type_of(Bets))
    with pytest.raises(ValueError, match=r"`chips` is ambiguous as '1\.000'"):
        refuse_separators({"chips": {"a": [1, "1.000"]}}, type_of(Bets))


async def test_in_commands_and_routes(servers, caller):
    server = await servers.start(admin_token=ADMIN_TOKEN)
    player, admin = await server.player(), caller(server, ADMIN_TOKEN)
    reservation = {"game": "holdem", "players": ["ann", "bob"], "ref": "1.000"}

    made = await player.ask("create", game="holdem", options={"stack": "10.000"})
    sought = await player.ask("seek", game="holdem", bots_after_seconds="1.000")
    reserved = await admin.post("/api/rooms", json=reservation | {"no_show_seconds": "1.000"})

    assert "`stack` is ambiguous as '10.000'" in made["message"]
    assert "`bots_after_seconds` is ambiguous" in sought["message"]
    assert "`no_show_seconds` is ambiguous" in reserved.json()["message"]


async def test_in_a_command_s_own_fields_at_any_depth(servers):
    player = await (await servers.start()).player()

    for text in TYPED:
        waiting = await player.ask("seek", game="holdem", bots_after_seconds=text)
        party = await player.ask("seek", game="holdem", party={"key": text, "size": text})

        assert "`bots_after_seconds` is ambiguous" in waiting["message"]
        assert "`size` is ambiguous" in party["message"]


async def test_a_reservation_names_a_misspelt_option_and_blames_no_seats(servers, caller):
    admin = caller(await servers.start(admin_token=ADMIN_TOKEN), ADMIN_TOKEN)
    asked = {"game": "holdem", "players": ["ann", "bob"], "ref": "r", "options": {"stak": 50}}

    message = (await admin.post("/api/rooms", json=asked)).json()["message"]

    assert message.startswith("holdem has no option 'stak'")
    assert "`players`" not in message


@pytest.mark.parametrize("command", [("simulate", "holdem"), ("load", "--game", "holdem")])
def test_in_the_options_of_a_command(command):
    result = cardhall(*command, "--options", "seats=2, stack=10,000")

    assert "`stack` is ambiguous as '10,000'" in result.stderr
    assert "--bots" not in result.stderr
