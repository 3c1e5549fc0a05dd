import hashlib
import hmac

import pytest

from cardhall_engine import shuffle
from cardhall_engine.cards import DECK, Card, deck_of, read_card, read_rank
from cardhall_engine.errors import IllegalMove


@pytest.mark.parametrize(
    ("typed", "card"), [("qs", "QS"), (" 10h ", "TH"), ("A d", "AD"), ("rj", "RJ")]
)
def test_a_card_is_read_as_people_type_it(typed, card):
    assert read_card(typed) == card


@pytest.mark.parametrize("typed", ["", "Q", "1S", "QX", "11H", "QSS", "♠"])
def test_what_is_no_card_gets_an_example(typed):
    with pytest.raises(IllegalMove, match="such as QS"):
        read_card(typed)


@pytest.mark.parametrize(("typed", "rank"), [("q", "Q"), (1, "A"), ("1", "A"), (10, "T"), (7, "7")])
def test_a_rank_may_be_a_number(typed, rank):
    assert read_rank(typed) == rank


@pytest.mark.parametrize("typed", ["", 0, 11, "A2", "B"])
def test_what_is_no_rank_is_refused(typed):
    with pytest.raises(IllegalMove, match="not a rank"):
        read_rank(typed)


def test_cards_are_numbered_by_suit_then_jokers_then_the_next_deck():
    assert deck_of(52)[::13] == ("AH", "AD", "AC", "AS")
    assert deck_of(108)[51:55] == ("KS", "BJ", "RJ", "AH")


def test_the_shuffle_is_the_documented_one():
    secret, entropy = "ab" * 32, ["1" * 64, "", "2" * 64]
    head = f"cards-v1|deck|ROOM-1|52|{'1' * 64},,{'2' * 64}|"
    order = sorted(
        range(52), key=lambda i: hmac.digest(b"\xab" * 32, f"{head}{i}".encode(), "sha256")
    )
    promise = hashlib.sha256(f"cards-v1|commit|ROOM-1|{secret}".encode()).hexdigest()

    assert shuffle.shuffled(DECK, "ROOM-1", secret, entropy) == tuple(DECK[i] for i in order)
    assert shuffle.commitment("ROOM-1", secret) == promise


def test_cards_are_dealt_one_at_a_time_from_seat_0():
    assert shuffle.dealt(DECK, (3, 2)) == (("AH", "3H", "5H"), ("2H", "4H"))


def test_a_card_is_plain_text():
    assert isinstance("QS", Card)
    assert not isinstance(("QS",), Card)
    assert type(Card("QS")) is str


@pytest.mark.parametrize("size", [0, 32, 64, 65])
def test_the_shuffle_uses_the_standard_hmac_for_a_secret_of_any_size(size):
    key, head = bytes(range(size)), b"cards-v1|deck|ROOM-1|52||"
    order = sorted(range(52), key=lambda i: hmac.digest(key, head + b"%d" % i, "sha256"))

    assert shuffle.shuffled(DECK, "ROOM-1", key.hex(), []) == tuple(DECK[i] for i in order)
