from collections import Counter

import pytest

from cardhall_engine import IllegalMove, Position
from colours import GAME


def colours(*hands, stock="green 1, green 2, green 3, green 4, green 6", **more):
    """The top card is the red 5."""
    cards = [hand.split(", ") for hand in hands]
    return Position(GAME, *cards, kitty=["red 5", *stock.split(", ")], **more)


def test_the_deck_has_108_cards_and_each_seat_gets_seven():
    copies, view = Counter(GAME.deck), Position(GAME, seats=10).view()

    assert (copies.total(), copies["red 0"], copies["blue +2"], copies["wild +4"]) == (108, 1, 2, 4)
    assert view.counts == (7,) * 10


def test_a_card_matches_by_colour_or_face():
    position = colours("red 1, blue 5, green 7", "yellow 1")

    with pytest.raises(IllegalMove, match=r"red 1.*blue 5.*draw"):
        position.move(0, "play", card="green 7")
    position.move(0, "play", card=" Blue 5")

    assert (position.view().facts["colour"], position.to_move) == ("blue", [1])


@pytest.mark.parametrize(
    ("card", "others", "turn", "counts"),
    [
        ("red skip", 2, 2, (2, 1, 1)),
        ("red reverse", 3, 3, (2, 1, 1, 1)),
        ("red reverse", 1, 0, (2, 1)),
        ("red +2", 2, 2, (2, 3, 1)),
    ],
)
def test_action_cards(card, others, turn, counts):
    position = colours(f"{card}, blue 1, blue 2", *["yellow 1", "yellow 2", "yellow 3"][:others])

    position.move(0, "play", card=card)

    assert (position.to_move, position.view().counts) == ([turn], counts)


def test_the_wild_four_needs_no_card_of_the_old_colour():
    with pytest.raises(IllegalMove):
        colours("wild +4, red 1", "yellow 1").move(0, "wild", card="wild +4", colour="blue")
    position = colours("wild +4, green 9", "yellow 1")

    position.move(0, "wild", card="wild +4", colour=" Blue")

    assert (position.view().facts["colour"], position.view().counts) == ("blue", (1, 5))


def test_after_a_draw_only_that_card_may_be_played():
    position = colours("red 1, red 2", "yellow 1", stock="red 9, green 1")

    position.move(0, "draw")

    assert [getattr(move, "card", "") for move in position.prompt(0).choices] == ["red 9", ""]


def test_the_discards_join_the_stock_when_it_runs_out():
    position = colours("red 1, blue 1, blue 2", "red +2, yellow 1, yellow 2", stock="green 1")
    position.move(0, "play", card="red 1")

    position.move(1, "play", card="red +2")

    assert (position.view().counts, position.view().pile("discards").cards) == ((4, 2), ("red +2",))


def test_the_twin_jumps_in_and_play_goes_on_from_there():
    position = colours("red 7, blue 1, blue 2", "yellow 1", "red 7, yellow 3, yellow 4", "yellow 5")
    position.move(0, "play", card="red 7")
    assert position.prompt(3) is None

    position.move(2, "play", card="red 7")

    assert position.to_move == [3]


@pytest.mark.parametrize(
    ("seat", "move", "count"), [(2, "catch", 3), (0, "call", 1), (1, "draw", 1)]
)
def test_one_who_is_caught_before_a_call_or_the_next_move_draws_two(seat, move, count):
    position = colours("red 7, blue 1", "yellow 1", "yellow 3")
    position.move(0, "play", card="red 7")

    position.move(seat, move)

    assert (position.view().counts[0], position.prompt(2)) == (count, None)


def test_the_winner_scores_the_other_hands_after_the_last_penalty():
    position = colours("red +2", "yellow 9, wild", "blue skip", target=82)

    position.move(0, "play", card="red +2")

    assert (position.result.scores, position.winners) == ((9 + 50 + 1 + 2 + 20, 0, 0), (0,))
