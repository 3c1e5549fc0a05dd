from random import Random

import pytest

from cardhall_engine import IllegalMove, Position
from cardhall_engine.games.holdem import GAME
from cardhall_engine.games.holdem.match import HIGHEST_BLIND, MOST_CHIPS
from cardhall_engine.games.holdem.messages import PotWon, Returned, Showed
from cardhall_engine.games.holdem.ranking import KINDS, bits_of, strength
from support.holdem import BOARD, HANDS, bet, holdem

ROYAL_BOARD = "TD JD QD KD AD"


def check_down(table):
    events = []
    while not table.result:
        events += bet(table, table.prompt(table.to_move[0]).moves[1])
    return events


def refusal(table, move):
    before = table.view(), table.prompt(table.to_move[0])
    with pytest.raises(IllegalMove) as refused:
        bet(table, move)
    assert (table.view(), table.prompt(table.to_move[0])) == before
    return str(refused.value)


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_hands_rank_from_high_card_to_straight_flush():
    rising = [
        ("high_card", "2C 3D 4H 5S 7C 8D 9H"),
        ("high_card", "AC KD QH JS 8C 3D 2H"),
        ("high_card", "AC KD QH JS 9C 3D 2H"),
        ("pair", "2C 2D AH KS QC 9D 8H"),
        ("pair", "3C 3D 2H 4S 5C 7D 8H"),
        ("two_pair", "KC KD QH QS 2C 2D 3H"),
        ("two_pair", "KC KD QH QS 4C 4D 3H"),
        ("two_pair", "AC AD 2H 2S 4C 5D 7H"),
        ("three_of_a_kind", "2C 2D 2H AS KC 5D 7H"),
        ("straight", "AC 2D 3H 4S 5C KD QH"),
        ("straight", "AC 2D 3H 4S 5C 6D 6H"),
        ("straight", "AC KD QH JS TC TD TH"),
        ("flush", "2C 3C 4C 5C 7C 6D 8H"),
        ("flush", "AC 3C 4C 5C 7C 8C 8H"),
        ("full_house", "3C 3D 3H 2S 2C 2D AH"),
        ("full_house", "3C 3D 3H 2S 2C 4D 4H"),
        ("four_of_a_kind", "2C 2D 2H 2S KC KD KH"),
        ("four_of_a_kind", "2C 2D 2H 2S AC 3D 4H"),
        ("straight_flush", "AC 2C 3C 4C 5C 6D KC"),
        ("straight_flush", "AC KC QC JC TC AD AH"),
    ]
    strengths = [strength(bits_of(tuple(cards.split()))) for _, cards in rising]

    assert [KINDS[each[0]] for each in strengths] == [kind for kind, _ in rising]
    assert strengths == sorted(set(strengths))


def test_a_sixth_card_breaks_no_tie():
    table = holdem(100, 100, hands=("AS 3H", "AH 2S"), board="AC KD QH 9S 7C")

    check_down(table)

    assert (table.result.winners, table.result.scores) == ((0, 1), (0, 0))


def test_the_seat_after_the_big_blind_opens_and_the_big_blind_may_raise_last():
    table = holdem(100, 100, 100, 100)
    assert (table.view().bets, table.view().pot, table.to_move) == ((0, 5, 10, 0), 15, [3])

    bet(table, "call", "call", "call")

    assert table.prompt(2).moves == ("fold", "check", "raise")


def test_the_board_is_the_kitty_and_the_small_blind_opens_each_street():
    table = holdem(100, 100, 100)
    bet(table, "call", "call", "check")

    for street, cards in ("flop", 3), ("turn", 4), ("river", 5):
        view = table.view()
        assert (view.phase, view.board, view.turn) == (street, tuple(BOARD.split()[:cards]), 1)
        events = bet(table, "check", "check", "check")

    assert [event.seat for event in only(Showed, events)] == [1, 2, 0]
    assert only(PotWon, events) == [PotWon(0, 30, pot=0, hand="pair")]


def test_heads_up_the_button_posts_the_small_blind_and_is_last_after_the_flop():
    table = holdem(100, 100)
    assert (table.view().bets, table.to_move) == ((5, 10), [0])

    bet(table, "call", "check")

    assert table.to_move == [1]


def test_the_button_moves_to_the_next_seat_with_chips():
    table = holdem(100, 0, 100, 200)
    bet(table, "fold", "fold")

    table.next_round()

    view = table.view()
    assert (view.button, view.counts, view.bets) == (2, (2, 0, 2, 2), (10, 0, 0, 5))


def test_an_uncalled_bet_goes_back_and_no_hand_is_shown():
    table = holdem(100, 100, 100)

    events = bet(table, 60, "fold", "fold")

    assert events[-2:] == [Returned(0, 50), PotWon(0, 25, pot=0, hand=None)]
    assert (table.result.scores, table.view().shown, table.view().board) == ((15, -5, -10), (), ())


def test_a_raise_adds_at_least_the_last_full_raise():
    table = holdem(100, 100, 100)
    bet(table, 35)

    prompt = table.prompt(1)
    assert (prompt.to_call, prompt.min_to, prompt.max_to) == (30, 60, 100)
    advice = "Call 30, raise to between 60 and 100, or fold."
    assert refusal(table, 59) == refusal(table, -1) == f"That raise is too small. {advice}"
    assert refusal(table, 101) == refusal(table, 10**30) == f"That is more than you have. {advice}"
    assert refusal(table, "check") == f"There is a bet to you. {advice}"


def test_each_street_starts_again_from_the_big_blind():
    table = holdem(100, 100)
    bet(table, 40, "call")

    assert refusal(table, "call") == (
        "There is no bet to call. Check, raise to between 10 and 60, or fold."
    )


def test_an_amount_may_be_typed_as_text():
    table = holdem(100, 100)

    table.move(0, " Raise", to="30")

    assert table.view().bets == (30, 10)


def test_a_short_all_in_does_not_let_those_who_acted_raise_again():
    table = holdem(200, 55, 200)
    bet(table, 40)
    assert refusal(table, 54).endswith("Call 35, raise to 55, or fold.")

    bet(table, 55)
    assert table.prompt(2).min_to == 85
    bet(table, "call")

    assert (table.prompt(0).moves, table.prompt(0).max_to) == (("fold", "call"), None)
    assert refusal(table, 200).endswith("raise again. Call 15, or fold.")


def test_short_all_ins_that_add_up_to_a_full_raise_do():
    table = holdem(55, 70, 200, 200)

    bet(table, 40, 55, 70, "call")

    assert table.prompt(3).min_to == 100


def test_there_is_no_raise_that_nobody_could_call():
    table = holdem(50, 200)
    bet(table, 50)

    assert refusal(table, 100) == "Nobody has the chips to call a raise. Call 40, or fold."


def test_each_all_in_makes_a_side_pot():
    table = holdem(20, 50, 80, 250)

    events = bet(table, 250, "call", "call", "call")

    assert only(Returned, events) == [Returned(3, 170)]
    assert [(won.pot, won.seat, won.chips) for won in only(PotWon, events)] == [
        (0, 0, 80),
        (1, 1, 90),
        (2, 2, 60),
    ]
    assert table.view().stacks == (80, 90, 60, 170)


def test_all_in_hands_are_shown_before_the_board():
    events = bet(holdem(100, 100), 100, "call")

    kinds = [type(event).__name__ for event in events]
    assert kinds == ["Raised", "Called", "Showed", "Showed", "Dealt", "Dealt", "Dealt", "PotWon"]


def test_a_seat_that_folds_a_side_pot_cannot_win_the_main_one():
    table = holdem(100, 100, 20, hands=("AS AH", "QS QH", "KS KH"))

    events = bet(table, 30, "call", "call", 10, "fold")

    assert table.result.scores == (-30, -10, 40)
    assert [event.seat for event in only(Showed, events)] == [1, 2]


def test_an_odd_chip_goes_to_the_first_winner_left_of_the_button():
    table = holdem(100, 100, 100, board=ROYAL_BOARD)
    bet(table, "call", "fold")

    check_down(table)

    assert table.result.scores == (2, -5, 3)


def test_two_odd_chips_go_to_two_winners():
    table = holdem(100, 100, 100, 100, board=ROYAL_BOARD)
    bet(table, "call", "call", "fold")

    check_down(table)

    assert table.result.scores == (1, -5, 2, 2)


def test_a_short_big_blind_is_all_in_and_the_others_call_the_whole_blind():
    table = holdem(100, 100, 3, hands=("KS KH", "QS QH", "AS AH"))
    assert (table.prompt(0).to_call, table.prompt(0).min_to) == (10, 20)

    check_down(table)

    assert table.result.scores == (4, -10, 6)


def test_a_lone_small_blind_calls_only_what_a_short_big_blind_posted():
    assert holdem(100, 7).prompt(0).to_call == 2


@pytest.mark.parametrize(("stacks", "won"), [((100, 4), 4), ((3, 100), 3), ((5, 10), 5)])
def test_blinds_that_leave_nothing_to_decide_are_dealt_out(stacks, won):
    assert holdem(*stacks).result.scores == (won, -won)


@pytest.mark.parametrize(
    ("round", "options", "blinds"),
    [
        (3, {"double_every": 3}, (5, 10)),
        (4, {"double_every": 3}, (10, 20)),
        (7, {"double_every": 3}, (20, 40)),
        (99, {"double_every": 0}, (5, 10)),
        (11, {}, (10, 20)),
        (11, {"ring": True}, (5, 10)),
        (2, {"ring": True, "double_every": 1}, (10, 20)),
        (10**12, {"double_every": 1}, (HIGHEST_BLIND, HIGHEST_BLIND)),
    ],
)
def test_blinds_double(round, options, blinds):
    assert holdem(100, 100, round=round, **options).view().blinds == blinds


def test_seats_rank_by_when_they_went_out_and_then_by_the_chips_that_they_had():
    table = holdem(300, 40, 40, 20)
    bet(table, 20, "call", "fold", "fold")
    assert table.ranks is None

    table.next_round(*HANDS[:3], "", kitty=BOARD)
    bet(table, 35, "call", "call")

    assert table.ranks == (1, 2, 3, 4)
    assert table.match.totals == (300, -100, -100, -100)


def test_a_match_that_is_cut_short_ranks_by_chips():
    table = holdem(100, 100, 100, match_rounds=1)

    bet(table, "fold", "fold")

    assert table.ranks == (2, 3, 1)


@pytest.mark.parametrize(("match_rounds", "ranks"), [(0, None), (5, (1, 2))])
def test_a_ring_game_goes_on_with_one_stack_left_if_others_can_join(match_rounds, ranks):
    table = holdem(100, 100, ring=True, match_rounds=match_rounds)

    bet(table, 100, "call")

    assert table.ranks == ranks


def test_leaving_a_ring_game_folds_out_of_turn():
    table = holdem(100, 100, 100, ring=True)
    bet(table, 30, "call")

    table.leave(0)

    assert (table.view().folded, table.to_move, table.prompt(2).to_call) == ((0,), [2], 20)
    check_down(table)
    assert table.result.scores == (-30, 60, -30)


def test_one_who_leaves_all_in_stays_in_the_hand():
    table = holdem(100, 100, ring=True)
    bet(table, 100)

    assert table.leave(0) == []


def test_a_leaver_takes_back_only_what_nobody_called():
    table = holdem(100, 100, 20, ring=True)
    bet(table, 30, "call", "call", 10, 25)

    table.leave(0)

    assert table.result.scores == (-40, 60, -20)


def test_a_bot_plays_the_hand_of_one_who_leaves_a_match():
    assert holdem(100, 100).leave(0) == []


def test_a_forfeit_deals_the_hand_out():
    table = holdem(100, 100, 100, on_leave="forfeit")
    bet(table, 30, "call", "call", 20)

    table.leave(0)

    assert table.result.scores == (-30, 60, -30)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"small_blind": 20}, r"`small_blind` \(20\) can't be over `big_blind` \(10\)"),
        ({"stack": 0}, "stack"),
        ({"stack": MOST_CHIPS + 1}, str(MOST_CHIPS)),
        ({"double_every": -1}, "double_every"),
        ({"seats": 10}, "2, 3, 4, 5, 6, 7, 8, 9"),
        ({"ring": True, "on_leave": "end"}, '`on_leave` must be "bot"'),
        ({"ring": True, "on_leave": "forfeit"}, '`on_leave` must be "bot"'),
    ],
)
def test_a_wrong_option_is_told_what_would_be_right(options, advice):
    with pytest.raises(ValueError, match=advice):
        Position(GAME, **options)


def any_move(prompt, random):
    move = random.choice(prompt.moves)
    if move != "raise":
        return move
    return random.choice([prompt.min_to, random.randint(prompt.min_to, prompt.max_to)])


@pytest.mark.parametrize("mode", [{}, {"ring": True}, {"on_leave": "forfeit"}, {"ante": 7}])
def test_chips_are_never_made_or_lost(mode):
    for seed in range(100):
        random = Random(seed)
        seats, stack, small = random.randint(2, 9), random.randint(1, 300), random.randint(1, 9)
        blinds = {"small_blind": small, "big_blind": small + random.randint(0, 9)}
        table = Position(GAME, seed=seed, seats=seats, stack=stack, double_every=3, **blinds | mode)
        before = (stack,) * seats
        while True:
            while not table.result:
                view = table.view()
                assert sum(view.stacks) + view.pot == seats * stack, seed
                assert min(view.stacks) >= 0, seed
                if random.random() < 0.1:
                    table.leave(random.randrange(seats))
                else:
                    bet(table, any_move(table.prompt(view.turn), random))
            after = table.view().stacks
            assert sum(after) == seats * stack, seed
            assert after == tuple(stack + total for total in table.match.totals), seed
            for seat, score in enumerate(table.result.scores):
                assert score <= 0 or seat not in table.view().folded, seed
                assert score <= sum(min(chips, before[seat]) for chips in before) - before[seat]
            if after.count(0) == seats - 1:
                break
            before = after
            table.next_round()
