import pytest

from cardhall_engine import IllegalMove, Pause, Position
from cardhall_engine.games.hearts import GAME, CardsPassed, Play, Played
from cardhall_engine.visibility import copy_for
from support.tricks import play, refusal, whole_suit

SMALL = "2C 3C 4C 5C", "2D 3D 4D 5D", "2S 3S 4S 5S", "2H 3H 4H 5H"


def hearts(*hands, totals=(0, 0, 0, 0), **options):
    """A round with no pass."""
    return Position(GAME, *hands, match={"round": 4, "totals": totals}, **options)


def pass_three(table, *seats):
    for seat in seats:
        events = table.move(seat, "pass_cards", cards=table.hand(seat).split()[:3])
    return events


@pytest.mark.parametrize(("round", "receiver"), [(1, 1), (2, 3), (3, 2), (5, 1)])
def test_the_pass_goes_left_then_right_then_across_and_the_two_of_clubs_leads(round, receiver):
    table = Position(GAME, *SMALL, match={"round": round})
    assert table.to_move == [0, 1, 2, 3]

    pass_three(table, 2, 0, 3, 1)

    assert table.hand(receiver).endswith("2C 3C 4C")
    assert (table.to_move, table.prompt(receiver).playable) == ([receiver], ("2C",))
    assert (table.view().pass_offset, table.view().counts) == (receiver, (4, 4, 4, 4))


def test_nobody_sees_what_comes_to_them_before_all_have_passed():
    table = Position(GAME, *SMALL)

    (passed,) = pass_three(table, 0)
    pass_three(table, 1, 2)

    assert copy_for(passed, 1) == CardsPassed(0)
    assert (table.hand(1), table.view(1).received) == ("5D", ())

    pass_three(table, 3)

    assert table.view(1).passed == ("2D", "3D", "4D")
    assert table.view(1).received == ("2C", "3C", "4C")
    assert (table.view().passed, table.view().received) == ((), ())


@pytest.mark.parametrize(
    ("move", "advice"),
    [
        ({"t": "pass_cards", "cards": "2C 3C"}, "Pass 3 of your cards"),
        ({"t": "pass_cards", "cards": "2C 3C 3C"}, "You named 3C too often"),
        ({"t": "pass_cards", "cards": "2C 3C 2D"}, "You don't hold 2D"),
        ({"t": "play", "card": "2C"}, "The pass comes first"),
    ],
)
def test_a_wrong_pass_is_refused_and_changes_nothing(move, advice):
    table = Position(GAME, *SMALL)

    with pytest.raises(IllegalMove, match=advice):
        table.move(0, **move)

    assert (table.hand(0), table.to_move) == ("2C 3C 4C 5C", [0, 1, 2, 3])


def test_a_pass_of_the_wrong_size_has_the_protocols_reason():
    with pytest.raises(IllegalMove) as refusal:
        Position(GAME, *SMALL).move(0, "pass_cards", cards="2C 3C")

    assert refusal.value.reason == "wrong_count"


def test_a_stacked_deal_of_one_card_each_passes_one_and_leads_the_lowest_club():
    table = Position(GAME, "9C", "5C", "AC", "QS")
    pass_three(table, 0, 1, 2, 3)

    assert table.to_move == [2]
    play(table, "5C AC QS 9C")
    assert table.result.scores == (0, 0, 0, 13)


def test_suit_is_followed_and_its_highest_card_takes_the_trick():
    table = hearts("KC 3D", "2C AC", "5C 4D", "AD 5D")

    assert refusal(table, "AC") == "2C is led to the first trick. You may play 2C."
    play(table, "2C")
    assert refusal(table, "4D") == "Follow suit with clubs. You may play 5C."
    play(table, "5C AD KC")

    assert (table.to_move, table.view().tricks) == ([0], (1, 0, 0, 0))


def test_a_full_trick_rests_on_the_table_before_it_is_taken():
    table = hearts("2C 3D", "3C 4D", "4C 5D", "5C 6D")
    play(table, "2C 3C 4C")

    table.table.evolve(Played(3, "5C"))

    assert (table.view().trick, table.view().turn) == (("2C", "3C", "4C", "5C"), None)
    assert [type(prompt) for prompt in table.table.prompts()] == [Pause]


def test_no_points_go_on_the_first_trick_unless_there_is_no_other_card():
    table = hearts("2C 3C 4C", "QS 2H 2D", "3H 4H 5H", "5C 6C 7C")
    play(table, "2C")

    assert "first trick. You may play 2D." in refusal(table, "QS")
    assert "first trick. You may play 2D." in refusal(table, "2H")
    play(table, "2D 5H 5C")

    assert table.view().points == (0, 0, 0, 1)


@pytest.mark.parametrize(("discard", "playable"), [("2D", ("5C",)), ("QS", ("5C", "AH"))])
def test_no_heart_is_led_until_a_heart_or_the_queen_has_been_played(discard, playable):
    table = hearts("2C 3C 3D 4D", "AC KC 5C AH", "6C 2D QS 2H", "7C 8C 9C TC")

    play(table, f"2C AC 6C 7C KC {discard} 8C 3C")

    assert table.prompt(1).playable == playable


def test_a_seat_with_only_hearts_may_lead_one():
    table = hearts("2C 3D", "AC 2H", "3C 4D", "4C 5D")

    play(table, "2C AC 3C 4C")

    assert table.prompt(1).default == Play("2H")


def test_whoever_takes_all_the_points_gives_them_to_the_others():
    table = hearts(*map(whole_suit, "CDSH"))

    while not table.result:
        play(table, table.prompt(table.to_move[0]).default.card)

    assert (table.result.scores, table.result.winners) == ((0, 26, 26, 26), (0,))


@pytest.mark.parametrize(
    ("total", "options", "ranks"),
    [(84, {}, None), (85, {}, (1, 4, 1, 3)), (35, {"target": 50}, (1, 4, 1, 3))],
)
def test_the_match_ends_when_a_total_reaches_the_target_and_the_lowest_wins(total, options, ranks):
    table = hearts("2C", "AC", "QS", "2H", totals=(10, total + 1, 10, 20), **options)

    play(table, "2C AC QS 2H")

    assert (table.result.scores, table.ranks) == ((0, 14, 0, 0), ranks)
