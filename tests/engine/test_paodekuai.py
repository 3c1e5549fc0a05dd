import pytest

from cardhall_engine.errors import IllegalMove
from cardhall_engine.games.climbing import Play, TrickWon
from support.felt import Felt


def paodekuai(*hands, **options):
    return Felt("paodekuai", *hands, **options)


def test_the_lowest_card_leads_and_spades_are_the_lowest_suit():
    assert paodekuai("4S 2S", "3D", "3H AS", "3C").to_move == [2]


def test_the_lead_comes_back_when_all_others_pass():
    table = paodekuai("3S 9S", "4S", "5S")
    table.play(0, "9S")

    assert table.passes(1, 2)[-1] == TrickWon(0)
    assert (table.to_move, table.asked.to_beat, table.asked.moves) == ([0], None, ("play",))


def test_a_passer_may_play_later_in_the_trick():
    table = paodekuai("3S 4H", "KS 4D", "5S 6S")
    table.play(0, "3S")
    table.passes(1)
    table.play(2, "5S")
    table.passes(0)

    table.play(1, "KS")

    assert table.view().trick == ((), ("KS",), ("5S",))
    assert table.view().played == (("3S",), ("KS",), ("5S",))


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("4S 4H", "too_low"),
        ("2S", "too_low"),
        ("4S 2S", "not_a_combination"),
        ("KS", "not_in_hand"),
    ],
)
def test_a_play_that_does_not_beat_the_last_is_refused(cards, reason):
    table = paodekuai("3S 8S 8H", "4S 4H 2S")
    table.play(0, "8S 8H")

    with pytest.raises(IllegalMove) as refused:
        table.play(1, cards)

    assert refused.value.reason == reason


def test_the_leader_may_not_pass_and_defaults_to_the_lowest_single():
    table = paodekuai("2S 3H 3S", "4S")

    assert table.asked.default == Play(("3H",))
    with pytest.raises(IllegalMove, match="You lead"):
        table.passes(0)


def test_hints_are_at_most_ten_with_bombs_last():
    table = paodekuai("3S 3H 9C", "4S 4H 4D 4C 6S 6H KS KH")
    table.play(0, "3S 3H")

    assert ["".join(card[0] for card in hint) for hint in table.asked.hints] == [
        *("44", "66", "KK", "4444")
    ]
    assert len(paodekuai("3S 4S 5S 6S 7S 8S 9S TS JS", "2S").asked.hints) == 10


def test_losers_pay_for_each_card_left_and_double_if_they_played_none():
    table = paodekuai("3S KS", "4S 5S 6S", "7S 8S")
    table.play(0, "3S")
    table.play(1, "4S")
    table.passes(2)

    table.play(0, "KS")

    assert table.result.scores == (6, -2, -4)
