"""`Position`, the helper with which a studio tests its game."""

from dataclasses import replace

import pytest

from cardhall_engine import Cards, IllegalMove, Move, Offer, Position, Shuffled
from support import twins
from support.twins import GAME, Discarded, Drew, Left, Scored


def two_seats(kitty="7 top draw", **more):
    return Position(GAME, "sun moon", "sun star", kitty=kitty, **more)


def take_turn(position):
    (seat,) = position.to_move
    events = position.move(seat, "draw")
    return events + position.move(seat, "discard", discard=position.hand(seat).split()[0])


def finish_round(position):
    while not position.result:
        events = take_turn(position)
    return events


def test_a_move_is_read_as_a_client_would_send_it():
    position = two_seats()

    assert position.move(0, "Draw") == [Drew(0, ("7",))]
    assert position.move(0, "discard", discard=" Sun") == [Discarded(0, "sun")]
    assert (position.hand(0), position.to_move) == ("moon 7", [1])


def test_a_refusal_changes_nothing():
    position = two_seats()
    position.move(0, "draw")

    with pytest.raises(IllegalMove, match="You don't hold star"):
        position.move(0, "discard", discard="star")
    with pytest.raises(IllegalMove, match="This prompt takes discard"):
        position.move(0, "peek")
    with pytest.raises(AssertionError, match=r"Seat 1 is not asked to move. These are: \[0\]"):
        position.move(1, "draw")

    assert (position.hand(0), position.table.peeker) == ("sun moon 7", None)


def test_each_seat_has_its_own_view():
    position = two_seats(first=1)

    position.move(1, "peek")

    assert [position.view(seat).next_card for seat in (0, 1, None)] == [(), ("7",), ()]
    assert (position.view(0).hand, position.view().hand) == (("sun", "moon"), None)


def test_an_offer_can_be_taken_but_is_not_waited_for():
    position = Position(GAME, "sun", "moon", "sun", kitty="7 7")
    take_turn(position)

    assert isinstance(position.prompt(2), Offer)
    assert (position.to_move, position.prompt(0)) == ([1], None)
    position.move(2, "snap")
    assert (position.view().snaps, position.prompt(2)) == ((0, 0, 1), None)


def test_shuffles_and_pauses_follow_at_once():
    position = two_seats()
    take_turn(position)
    take_turn(position)

    assert position.move(0, "draw") == [Drew(0, ("draw",)), Shuffled(1, ("sun",))]
    position.move(0, "discard", discard="draw")
    assert finish_round(position)[-1] == Scored()
    assert (position.to_move, position.result.winners) == ([], (0, 1))


def test_a_match_carries_over_and_is_ranked_at_its_end():
    position = two_seats(match={"round": 3, "totals": (0, 5), "snaps": 7})
    take_turn(position)
    position.move(1, "snap")
    finish_round(position)
    assert (position.match.totals, position.ranks) == ((0, 6), None)

    position.next_round()
    assert (position.view().earlier, position.view().counts, position.to_move) == (8, (3, 2), [1])
    finish_round(position)

    assert (position.match.round, position.ranks) == (4, (2, 1))


def test_match_rounds_ends_a_match_early():
    position = two_seats(match_rounds=1)

    finish_round(position)

    assert position.ranks == (1, 1)


def test_a_seed_gives_the_deal_and_an_empty_seat_gets_no_cards():
    deals = [Position(GAME, seed=seed, match={"seats": (1, 2)}) for seed in (1, 1, 2)]

    assert deals[0].table == deals[1].table != deals[2].table
    assert (deals[0].view().counts, deals[0].to_move) == ((0, 3, 2), [1])


def test_leaving_plays_the_games_events():
    assert two_seats().leave(1) == [Left(1)]


def test_several_cards_may_be_one_text():
    class Lay(Move, tag="lay"):
        melds: tuple[Cards, ...]

    class Table(twins.Table):
        def decide(self, seat, move):
            raise IllegalMove("seen", repr(move.melds))

    position = Position(replace(GAME, table=Table, moves=(Lay,)))

    with pytest.raises(IllegalMove) as refused:
        position.move(0, "lay", melds=["SUN moon", ["7"]])

    assert str(refused.value) == "(('sun', 'moon'), ('7',))"
