import pytest

from cardhall_engine.errors import IllegalMove
from cardhall_engine.games.bluff import Broomed, Pass, Play
from cardhall_engine.visibility import copy_for, view_for
from support.felt import Felt


def bluff(hand="QS QH 2C", **options):
    return Felt("bluff", hand, "3C 4C 5C", "6C 7C 8C", "9C TC JC", **options)


def refusal(move, *args, **fields):
    with pytest.raises(IllegalMove) as refused:
        move(*args, **fields)
    return refused.value.reason


def test_every_other_seat_may_object_to_a_play():
    table = bluff()

    table.play(0, "QS QH", claim="Q")
    table.move(2, "accept")

    assert table.to_move == [1, 3]
    assert (table.asked.seat, table.asked.count, table.asked.claim) == (0, 2, "Q")


def test_a_caught_bluffer_takes_the_whole_pile_and_the_objector_leads():
    table = bluff()
    table.play(0, "QS", claim="Q")
    table.all_accept()
    table.play(1, "3C")

    verdict = table.object(3)

    assert (verdict.cards, verdict.bluff, verdict.loser, verdict.count) == (("3C",), True, 1, 2)
    assert table.hand(1) == "4C 5C QS 3C"
    assert (table.to_move, table.asked.claim) == ([3], None)


def test_one_wrong_card_makes_a_bluff():
    table = bluff()
    table.play(0, "QS 2C", claim="Q")

    assert table.object(1).bluff


def test_a_wrong_objector_takes_the_pile_and_the_honest_player_leads():
    table = bluff()
    table.play(0, "QS QH", claim="Q")

    table.object(2)

    assert table.hand(2) == "6C 7C 8C QS QH"
    assert table.to_move == [0]


def test_the_pile_is_broomed_when_all_have_passed_the_last_to_play_included():
    table = bluff()
    table.play(0, "QS", claim="Q")
    table.all_accept()
    table.passes(1, 2, 3)
    assert table.view().pile == 1

    assert table.passes(0)[-1] == Broomed(1)
    assert (table.view().pile, table.view().broomed, table.view().phase) == (0, 1, "master")
    assert table.to_move == [1]


def test_a_play_clears_earlier_passes():
    table = bluff()
    table.play(0, "QS", claim="Q")
    table.all_accept()
    table.passes(1, 2)
    table.play(3, "9C")
    table.all_accept()

    table.passes(0)
    table.play(1, "3C")

    assert table.view().pile == 3


def test_last_cards_win_only_once_all_have_accepted():
    table = bluff("4H")
    table.play(0, "4H", claim="K")
    assert table.result is None

    table.all_accept()

    assert (table.result.reason, table.result.scores) == ("won", (1, 0, 0, 0))


def test_last_cards_that_survive_an_objection_win():
    table = bluff("4H")
    table.play(0, "4H", claim=4)

    table.object(2)

    assert table.result.winners == (0,)


def test_a_caught_last_card_does_not_win():
    table = bluff("4H")
    table.play(0, "4H", claim="K")

    table.object(2)

    assert (table.hand(0), table.to_move) == ("4H", [2])


def test_at_the_turn_cap_objections_are_heard_and_the_fewest_cards_win():
    table = bluff(max_turns=2)
    table.play(0, "QS", claim="Q")
    table.all_accept()
    table.play(1, "3C")
    assert table.result is None

    table.all_accept()

    assert (table.result.reason, table.result.winners) == ("turn_cap", (0, 1))


def test_a_master_play_is_1_to_4_held_cards_and_a_claim():
    table = bluff("QS QH 2C 2D 2H")

    assert refusal(table.passes, 0) == "must_lead"
    assert refusal(table.play, 0, "", claim="Q") == "wrong_count"
    assert refusal(table.play, 0, "QS QH 2C 2D 2H", claim="Q") == "wrong_count"
    assert refusal(table.play, 0, "3C", claim="Q") == "not_in_hand"
    assert refusal(table.play, 0, "QS qs", claim="Q") == "not_in_hand"
    assert refusal(table.play, 0, "QS") == "wrong_claim"
    assert refusal(table.object, 0) == "wrong_move"
    assert refusal(table.move, 0, "bid") == "wrong_move"


def test_a_follower_keeps_to_the_claim():
    table = bluff()
    table.play(0, "QS", claim="Q")
    assert refusal(table.play, 1, "3C") == refusal(table.passes, 1) == "wrong_move"
    table.all_accept()

    with pytest.raises(IllegalMove, match="Follow the claim of queens, or pass"):
        table.play(1, "3C", claim="3")


def test_the_defaults_are_a_true_play_and_a_pass():
    table = bluff()
    assert table.asked.default == Play(("QS", "QH"), "Q")
    table.play(0, "QS", claim="Q")
    table.all_accept()
    assert table.asked.default == Pass()


def test_cards_played_and_picked_up_are_private_view_fields_their_holder_alone():
    table = bluff()
    (played,) = table.play(0, "2C", claim="Q")
    prompt = table.asked
    objected = table.object(1)

    assert [copy_for(played, seat).cards for seat in (0, 1, None)] == [("2C",), (), ()]
    assert [copy_for(objected, seat).taken for seat in (0, 1, None)] == [("2C",), (), ()]
    assert [copy_for(prompt, seat) for seat in (0, 1, None)] == [None, prompt, None]
    assert [view_for(table.table, seat).hand for seat in (1, None)] == [("3C", "4C", "5C"), None]


def test_ascending_claims_rise_with_every_play_and_nobody_passes():
    table = bluff(claims="ascending")
    assert (table.asked.claim, table.asked.moves) == ("A", ("play",))
    table.play(0, "QS")
    table.all_accept()

    assert refusal(table.move, 1, "pass") == "must_lead"
    assert refusal(table.play, 1, "3C", claim="A") == "wrong_claim"
    table.play(1, "4C", claim="2")
    table.object(0)

    assert table.hand(1) == "3C 5C QS 4C"
    assert (table.to_move, table.asked.claim) == ([2], "3")


def test_the_ascending_default_is_true_where_it_can_be():
    table = Felt("bluff", "AS 5C AH", "3C 4C", "6C", claims="ascending")
    assert table.asked.default == Play(("AS", "AH"), "A")

    table.play(0, "AS")
    table.all_accept()

    assert table.asked.default == Play(("3C",), "2")


def test_two_decks_have_a_card_twice_but_not_three_times():
    table = Felt("bluff", "QS QS 2C", "3C", "4C", "5C", "6C", "7C", "8C", "9C", decks=2)

    assert refusal(table.play, 0, "QS QS QS", claim="Q") == "not_in_hand"
    table.play(0, "QS QS", claim="Q")

    assert (table.to_move, table.object(7).bluff) == ([1, 2, 3, 4, 5, 6, 7], False)
