from collections import Counter

import pytest

from cardhall_engine import IllegalMove, Position
from colours import GAME


def colours(*hands, stock="G1 G2 G3 G4 G6", **more):
    """The top card is the red 5."""
    return Position(GAME, *hands, kitty=f"R5 {stock}", first=0, **more)


def test_the_deck_has_108_cards_and_each_seat_gets_seven():
    copies, view = Counter(GAME.deck), Position(GAME, seats=10).view()

    assert (copies.total(), copies["R0"], copies["B+2"], copies["W+4"]) == (108, 1, 2, 4)
    assert (view.counts, view.stock) == ((7,) * 10, 37)


def test_a_card_matches_by_colour_or_face():
    position = colours("R1 B5 G7 W", "Y1 Y2")

    with pytest.raises(IllegalMove, match="Play R1 or B5 or W, or draw"):
        position.move(0, "play", card="G7")
    position.move(0, "play", card=" b5")

    assert (position.view().colour, position.to_move) == ("blue", [1])


@pytest.mark.parametrize(
    ("card", "others", "turn", "counts"),
    [
        ("RS", 2, 2, (2, 1, 1)),
        ("RR", 2, 2, (2, 1, 1)),
        ("RR", 3, 3, (2, 1, 1, 1)),
        ("RR", 1, 0, (2, 1)),
        ("R+2", 2, 2, (2, 3, 1)),
        ("W+4", 2, 2, (2, 5, 1)),
    ],
)
def test_action_cards(card, others, turn, counts):
    position = colours(f"{card} B1 B2", *["Y1", "Y2", "Y3"][:others])

    position.move(0, "play", card=card, colour="Blue")

    assert (position.to_move, position.view().counts) == ([turn], counts)


def test_a_wild_card_names_a_colour_and_the_four_needs_no_card_of_the_old_one():
    position = colours("W W+4 R1", "Y1")

    with pytest.raises(IllegalMove, match="can't be played"):
        position.move(0, "play", card="W+4", colour="blue")
    with pytest.raises(IllegalMove, match="Name a `colour`"):
        position.move(0, "play", card="W")


def test_after_a_draw_only_that_card_may_be_played():
    position = colours("R1 R2", "Y1", stock="R9 G1")

    position.move(0, "draw")

    assert (position.prompt(0).playable, position.prompt(0).moves) == (("R9",), ("play", "pass"))


def test_the_discards_become_the_stock_in_the_middle_of_a_penalty():
    position = colours("R1 B1 B2", "R+2 Y1 Y2", stock="G1")
    position.move(0, "play", card="R1")

    position.move(1, "play", card="R+2")

    assert position.hand(0) in ("B1 B2 G1 R5", "B1 B2 G1 R1")
    assert (position.view().stock, position.view().top) == (1, "R+2")


def test_the_twin_jumps_in_and_play_goes_on_from_there():
    position = colours("R7 B1 B2", "Y1 Y2", "R7 Y3 Y4", "Y5 Y6")
    position.move(0, "play", card="R7")
    assert (position.prompt(2).moves, position.prompt(3)) == (("jump_in",), None)

    with pytest.raises(IllegalMove, match="Only R7"):
        position.move(2, "jump_in", card="Y3")
    position.move(2, "jump_in", card="R7")

    assert position.to_move == [3]


def test_one_who_is_caught_draws_two():
    position = colours("R7 B1", "Y1 Y2", "Y3 Y4")
    position.move(0, "play", card="R7")

    position.move(2, "catch")

    assert (position.hand(0), position.to_move, position.prompt(0)) == ("B1 G1 G2", [1], None)


@pytest.mark.parametrize(("seat", "move"), [(0, "call"), (1, "draw")])
def test_a_call_or_the_next_move_ends_the_chance_to_catch(seat, move):
    position = colours("R7 B1", "Y1 Y2", "Y3 Y4")
    position.move(0, "play", card="R7")

    position.move(seat, move)

    assert (position.prompt(2), position.hand(0)) == (None, "B1")


def test_a_call_may_come_with_the_play():
    position = colours("R7 B1", "Y1 Y2", "Y3 Y4")

    position.move(0, "play", card="R7", call=True)

    assert position.prompt(2) is None


def test_the_winner_scores_the_other_hands_after_the_last_penalty():
    position = colours("R+2", "Y9 W", "BS", target=82, match={"totals": (0, 5, 0)})

    position.move(0, "play", card="R+2")

    assert position.result.scores == (9 + 50 + 1 + 2 + 20, 0, 0)
    assert position.ranks == (1, 2, 3)


def test_an_empty_seat_is_passed_over():
    position = colours("R1 B1 B2", "", "Y1 Y2")

    position.move(0, "play", card="R1")

    assert position.to_move == [2]
