"""A studio's options and moves reach its game as it declared them."""

from dataclasses import replace
from enum import Enum
from random import Random
from typing import Literal

import pytest
from msgspec import Struct

from cardhall_engine import Card, Cards, IllegalMove, Move, Options, Position
from cardhall_engine.bots import Bots
from cardhall_engine.games import bluff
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


class LayOff(Struct, tag="lay_off"):
    onto: Cards
    suit: Literal["S", "H"] = "S"
    note: str = ""


class Swap(Struct, tag="swap"):
    pair: tuple[Card, int]


class Knock(Move, tag="knock"):
    melds: tuple[Cards, ...] = ()
    discard: Card = ""
    spare: Card | None = None
    extras: tuple[LayOff | Swap, ...] = ()
    bids: dict[Card, int] = {}
    kept: frozenset[Card] = frozenset()


class Shed(Move, tag="shed"):
    cards: Cards


KNOCKING = replace(GAME, moves=(Knock,))


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({"melds": [["10h", " j h"], ["as"]]}, {"melds": (("TH", "JH"), ("AS",))}),
        ({"discard": "qs", "spare": "2c"}, {"discard": "QS", "spare": "2C"}),
        ({"discard": "", "spare": None}, {}),
        (
            {"extras": [{"type": "Lay_Off", "onto": ["as"], "suit": "h", "note": "as"}]},
            {"extras": (LayOff(("AS",), "H", "as"),)},
        ),
        ({"extras": [{"type": "swap", "pair": ["kd", "2"]}]}, {"extras": (Swap(("KD", 2)),)}),
        ({"bids": {"ah": 1}, "kept": ["2d"]}, {"bids": {"AH": 1}, "kept": frozenset({"2D"})}),
    ],
)
def test_a_card_anywhere_in_a_move_is_read_as_people_type_it(given, read):
    assert read_move(KNOCKING, {"t": "knock", **given}) == Knock(**read)


def test_what_is_no_card_is_refused():
    with pytest.raises(IllegalMove, match="such as QS"):
        read_move(KNOCKING, {"t": "knock", "melds": [["stock"]]})


@pytest.mark.parametrize(
    "given", [{"melds": ["QS"]}, {"melds": [[7]]}, {"discard": ["QS"]}, {"extras": [{"type": 1}]}]
)
def test_a_nested_value_of_the_wrong_shape_is_refused_by_its_path(given):
    with pytest.raises(ValueError, match=rf"\$\.{next(iter(given))}"):
        read_move(KNOCKING, {"t": "knock", **given})


def test_versions_that_share_a_move_each_read_their_own_deck():
    old = replace(GAME, moves=(Shed, Knock), deck=("r10", "Wild"))
    new = replace(old, deck=("r10", "Blue"), version=2)

    assert read_move(old, {"t": "shed", "cards": ["R 10", "wild"]}).cards == ("r10", "Wild")
    assert read_move(new, {"t": "knock", "melds": [["BLUE"]]}).melds == (("Blue",),)
    with pytest.raises(IllegalMove, match="Write one like r10, Blue"):
        read_move(new, {"t": "shed", "cards": ["Wild"]})


def test_a_resend_may_name_nested_cards_in_another_order():
    def key(*melds, onto, pair=("KD", 2)):
        return Knock(melds, extras=(LayOff(onto), Swap(pair))).fingerprint()

    sent = key(("2C", "3C"), ("KD", "KH"), onto=("AS", "2S"))

    assert sent == key(("KH", "KD"), ("3C", "2C"), onto=("2S", "AS"))
    assert sent != key(("2C", "KD"), ("3C", "KH"), onto=("AS", "2S"))
    assert sent != key(("2C", "3C"), ("KD", "KH"), onto=("AS", "2S"), pair=("KD", 3))
    assert "['2D', '3D', '4D']" in Knock(kept=frozenset({"4D", "2D", "3D"})).fingerprint()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"matches": "many"}, "`matches` is a whole number from 0 to 1000000"),
        ({"pause_seconds": -1}, "`pause_seconds` is a number from 0 to 86400"),
        ({"wildSuits": ["X"]}, '`wildSuits` is a list, of which each is one of: "H", "S"'),
        ({"motto": 7}, "`motto` is text"),
        ({"reveal": "perhaps"}, "`reveal` is one of: false, true"),
    ],
)
def test_a_wrong_option_is_told_what_would_be_right(given, message):
    with pytest.raises(ValueError, match=f"^{message}$"):
        read_options(GAME, given)


def test_a_move_that_two_games_share_is_read_by_the_deck_of_each():
    own, usual = replace(GAME, moves=(Shed,), deck=("r10",)), replace(GAME, moves=(Shed,))

    assert read_move(own, {"t": "shed", "cards": ["R10"]}) == Shed(("r10",))
    assert read_move(usual, {"t": "shed", "cards": ["10h"]}) == Shed(("TH",))


def test_a_bots_move_is_read_as_a_clients_is():
    game = replace(GAMES["bluff"], bots={"normal": lambda *_: bluff.Play(["10h"], "q")})
    position = Position(game)
    seat = position.to_move[0]

    move = Bots(game).choose("normal", position.table, seat, position.prompt(seat), Random(0))

    assert move == bluff.Play(("TH",), "Q")
