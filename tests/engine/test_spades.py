import pytest

from cardhall_engine import IllegalMove, Position
from cardhall_engine.games.spades import GAME
from support.tricks import play, refusal

# Seat 0 takes two tricks, and then seat 1 takes one.
HANDS = "AC KC 2D", "2C 3C AD", "4C 5C 3D", "6C 7C 4D"
TRICKS = "AC 2C 4C 6C  KC 3C 5C 7C  2D AD 3D 4D"


def bid(table, *bids):
    for tricks in bids:
        table.move(table.to_move[0], "bid", tricks=tricks)


def played(*bids, target=500, **match):
    table = Position(GAME, *HANDS, match=match, target=target)
    bid(table, *bids)
    play(table, TRICKS)
    return table


@pytest.mark.parametrize(("round", "first"), [(1, 0), (2, 1), (4, 3), (5, 0)])
def test_the_first_bid_and_the_lead_move_on_each_round(round, first):
    table = Position(GAME, *HANDS, match={"round": round})

    assert table.to_move == [first]
    bid(table, 13, 0, "2", 1)

    assert (table.to_move, table.view().phase) == ([first], "playing")
    assert (table.view().bids * 2)[first : first + 4] == (13, 0, 2, 1)


@pytest.mark.parametrize(
    "move", [{"t": "bid", "tricks": -1}, {"t": "bid", "tricks": 14}, {"t": "play", "card": "AC"}]
)
def test_a_wrong_bid_is_refused_and_changes_nothing(move):
    table = Position(GAME, *HANDS)

    with pytest.raises(IllegalMove, match="Bid 0 to 13 tricks"):
        table.move(0, **move)

    assert (table.to_move, table.view().bids) == ([0], (None,) * 4)


def test_a_bid_after_the_bidding_is_told_what_to_play():
    table = Position(GAME, *HANDS)
    bid(table, 1, 1, 1, 1)

    with pytest.raises(IllegalMove, match="You may play AC KC 2D"):
        bid(table, 1)


def test_the_highest_spade_takes_the_trick_and_then_spades_may_be_led():
    table = Position(GAME, "AC AS 2D", "2S 3D 4D", "3S 4S 5D", "2C KS 6D")
    bid(table, 1, 1, 1, 1)

    assert refusal(table, "AS") == "No spade is led until one has been played. You may play AC 2D."
    play(table, "AC 2S 3S")
    assert refusal(table, "KS") == "Follow suit with clubs. You may play 2C."
    play(table, "2C")

    assert (table.view().tricks, table.prompt(2).playable) == ((0, 0, 1, 0), ("4S", "5D"))


def test_a_seat_with_only_spades_may_lead_one():
    table = Position(GAME, "2S 3S", "2C 3C", "2D 3D", "2H 3H")
    bid(table, 1, 1, 1, 1)

    assert table.prompt(0).playable == ("2S", "3S")


def test_a_side_wins_or_loses_ten_for_each_trick_that_it_bid():
    result = played(1, 1, 1, 2).result

    assert (result.scores, result.winners) == ((20, -30, 20, -30), (0, 2))


@pytest.mark.parametrize(
    ("bids", "score"),
    [((2, 0), 20 + 100), ((3, 0), -30 + 100), ((0, 2), 20 - 100), ((0, 0), 2 - 100 + 100)],
)
def test_nil_scores_a_hundred_either_way_and_its_tricks_count_for_its_side(bids, score):
    assert played(bids[0], 1, bids[1], 1).result.scores[0] == score


def test_bags_carry_over_and_the_tenth_costs_a_hundred():
    table = played(1, 1, 0, 1, bags=(8, 9))
    assert table.result.scores[:2] == (111, -20)

    table.next_round(*HANDS, first=0)
    assert table.view().bags == (9, 9)
    bid(table, 0, 1, 0, 1)
    play(table, TRICKS)

    assert (table.result.scores[0], table.match.bags) == (2 - 100, (1, 9))


@pytest.mark.parametrize(
    ("totals", "target", "ranks"),
    [
        ((479, 0), 500, None),
        ((480, 0), 500, (1, 3, 1, 3)),
        ((80, 0), 100, (1, 3, 1, 3)),
        ((480, 521), 500, (3, 1, 3, 1)),
        ((480, 520), 500, None),
        ((0, -179), 500, None),
        ((0, -180), 500, (1, 3, 1, 3)),
        ((-220, -180), 500, None),
    ],
)
def test_the_match_ends_when_the_totals_differ_and_one_is_high_or_low_enough(totals, target, ranks):
    table = played(1, 1, 1, 1, totals=totals * 2, target=target)

    assert (table.result.scores[:2], table.ranks) == ((20, -20), ranks)
