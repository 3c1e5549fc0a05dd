"""A studio's options and moves reach its game as it declared them."""

from dataclasses import replace
from enum import Enum
from typing import Literal

import pytest
from msgspec import Struct

from cardhall_engine import Move, Options
from cardhall_engine.parsing import read_move, read_options
from cardhall_engine.registry import GAMES


class Pace(Enum):
    FAST = "Fast"
    SLOW = "Slow"


class HouseRules(Options, kw_only=True, frozen=True, rename="camel"):
    trump: Literal["S", "H"] = "H"
    wild_suits: tuple[Literal["S", "H"], ...] = ()
    grade: Literal["a", "A"] | None = None
    pace: Pace = Pace.SLOW
    motto: str = ""


class Call(Move, tag="call"):
    grade: Literal["a", "A"] | None = None
    suits: tuple[Literal["S", "H"], ...] = ()
    pace: Pace = Pace.SLOW
    taunt: str = ""


class Meld(Struct):
    rank: str
    size: int


class Lay(Move, tag="lay"):
    melds: tuple[Meld, ...] = ()
    stakes: tuple[int | None, ...] = ()


GAME = replace(GAMES["bluff"], options=HouseRules, moves=(Call, Lay))


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({"trump": "S"}, {"trump": "S"}),
        ({" TRUMP": " s "}, {"trump": "S"}),
        ({"wildSuits": ["s", "H"]}, {"wild_suits": ("S", "H")}),
        ({"grade": "A"}, {"grade": "A"}),
        ({"grade": "a"}, {"grade": "a"}),
        ({"pace": "fast"}, {"pace": Pace.FAST}),
        ({"motto": " No Mercy "}, {"motto": "no mercy"}),
        ({"On_Leave": "BOT", "reveal": "False "}, {"on_leave": "bot", "reveal": False}),
    ],
)
def test_an_option_is_read_as_the_game_declared_it(given, read):
    assert read_options(GAME, given) == HouseRules(**read)


def test_a_wrong_option_is_told_the_declared_choices():
    with pytest.raises(ValueError, match='"Fast", "Slow"'):
        read_options(GAME, {"pace": "brisk"})


@pytest.mark.parametrize("grade", ["a", "A"])
def test_a_move_is_read_as_the_game_declared_it(grade):
    move = read_move(GAME, {"t": "call", "grade": grade, "suits": ["s"], "pace": "FAST"})

    assert move == Call(grade, ("S",), Pace.FAST)


def test_plain_text_in_a_move_stays_as_it_was_sent():
    assert read_move(GAME, {"t": "call", "taunt": " No Mercy "}) == Call(taunt=" No Mercy ")


def test_a_move_that_holds_structs_has_a_fingerprint():
    queens, twos = Meld("Q", 3), Meld("2", 4)

    assert Lay((queens, twos)).fingerprint() == Lay((twos, queens)).fingerprint()
    assert Lay((queens, twos)).fingerprint() != Lay((queens, queens)).fingerprint()
    assert Lay(stakes=(1, None)).fingerprint() == Lay(stakes=(None, 1)).fingerprint()


def test_a_fingerprint_is_as_stored_rooms_have_it():
    stored = "lay[[Meld(rank='Q', size=3)], [2, 10]]"

    assert Lay((Meld("Q", 3),), (10, 2)).fingerprint() == stored
