"""Forming tables from tickets, and what kind of table a `seek` gets."""

from collections import Counter
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cardhall_engine.registry import GAMES
from cardhall_protocol.commands import Seek
from cardhall_server.matchmaking.criteria import kind_of, read_criteria
from cardhall_server.matchmaking.queue import Queue
from cardhall_server.matchmaking.tickets import Criteria, Ticket
from support.eights import eights

DUEL, FOUR, PAIRS = ((0,), (1,)), ((0,), (1,), (2,), (3,)), ((0, 2), (1, 3))
TRIOS = ((0, 2, 4), (1, 3, 5))


def party(names, rating=0, since_ms=0, bots_ms=None, size=None):
    criteria = Criteria("game", 0, "queue", names, size or len(names), bots_ms)
    return [Ticket(name, "node", since_ms, criteria, rating, since_ms) for name in names]


def tables(sides, *parties, now_ms=0):
    queue = Queue(sides)
    queue.add(ticket for tickets in parties for ticket in tickets)
    return ["".join(player or "-" for player in table) for table in queue.form_tables(now_ms)]


def test_the_nearest_ratings_meet():
    seekers = party("a", 0), party("b", 20), party("c", 0.2), party("d", 20.2)

    assert tables(DUEL, *seekers) == ["ac", "bd"]


def test_two_who_are_alone_meet_after_four_seconds_whatever_their_ratings():
    seekers = party("a", -1000), party("b", 1000, since_ms=3900)

    assert tables(DUEL, *seekers, now_ms=3999) == []
    assert tables(DUEL, *seekers, now_ms=4000) == ["ab"]


def test_whoever_has_waited_longest_chooses_first():
    seekers = party("a", 5, since_ms=9000), party("b", 5, since_ms=9000), party("c", 90)

    assert tables(DUEL, *seekers, now_ms=9000) == ["cb"]


def test_the_strongest_partners_the_weakest():
    seekers = [party(name, rating) for name, rating in zip("abcd", (1, 2, 8, 9), strict=True)]

    assert tables(PAIRS, *seekers, now_ms=60_000) == ["dcab"]


def test_a_party_waits_until_it_is_whole():
    assert tables(DUEL, party("a", size=2), party("b")) == []


def test_a_near_player_is_passed_over_if_only_a_party_fills_the_table():
    assert tables(PAIRS, party("ab"), party("c"), party("de", 0.3)) == ["daeb"]


def test_three_pairs_do_not_make_two_sides_of_three():
    assert tables(TRIOS, party("ab"), party("cd"), party("ef")) == []
    assert tables(TRIOS, party("ab"), party("cd"), party("ef"), party("g"), party("h")) == [
        "acbdgh"
    ]


def test_no_stranger_partners_a_partys_spare_member():
    assert tables(PAIRS, party("abc"), party("d"), now_ms=60_000) == []
    assert tables(PAIRS, party("d", bots_ms=0), party("abc", bots_ms=0)) == ["d---", "acb-"]


def test_a_party_too_big_for_a_side_takes_whole_sides():
    three_pairs = (0, 3), (1, 4), (2, 5)

    assert tables(three_pairs, party("e"), party("abcd"), party("f")) == ["acebdf"]
    assert sorted(*tables(FOUR, party("abc"), party("d"))) == [*"abcd"]


def test_the_range_is_wider_where_a_match_moves_ratings_further():
    seekers = party("a", 0), party("b", 0.8), party("c", 0.8), party("d", 0.8)

    assert (tables(PAIRS, *seekers), tables(FOUR, *seekers)) == ([], ["abcd"])


def test_bots_come_after_the_wait_of_each_at_the_table():
    seekers = party("a", bots_ms=1000), party("b", 50, bots_ms=1000), party("c", bots_ms=2000)

    assert tables(FOUR, *seekers, now_ms=999) == []
    assert tables(FOUR, *seekers, now_ms=1000) == ["ab--"]


def test_people_of_any_rating_come_before_bots():
    assert tables(DUEL, party("a", bots_ms=0), party("b", 99)) == ["ab"]


def test_one_who_was_let_down_twice_gets_the_bots_that_it_asked_for():
    came = [replace(ticket, came_ms=20_000) for ticket in party("a", bots_ms=0)]

    assert tables(DUEL, came, party("b"), now_ms=20_000) == ["ab"]
    assert tables(DUEL, came, party("b"), now_ms=40_000) == ["a-"]


def test_a_crowd_of_parties_that_cannot_sit_holds_up_no_other():
    queue, names = Queue(PAIRS), map(chr, count(256))
    for _ in range(300):
        queue.add(party(next(names) + next(names) + next(names)))
    queue.add(party("ab", since_ms=1))
    assert queue.form_tables(1) == []

    queue.add(party("cd", since_ms=2))

    assert queue.form_tables(2) == [("a", "c", "b", "d")]


@given(
    st.sampled_from([DUEL, FOUR, PAIRS, TRIOS, ((0,), (1, 2))]),
    st.lists(st.tuples(st.integers(1, 4), st.integers(-9, 40), st.integers(0, 99), st.booleans())),
)
def test_any_queue_is_seated_by_the_rules(sides, wanted):
    seats, names = sum(map(len, sides)), map(chr, count(256))
    parties = [
        party("".join(next(names) for _ in range(size)), rating, since_ms, 0 if bots else None)
        for size, rating, since_ms, bots in wanted
        if size <= seats
    ]

    formed = tables(sides, *parties, now_ms=60_000)

    assert set(Counter("".join(formed).replace("-", "")).values()) <= {1}
    alone = 0
    for tickets in parties:
        players, criteria = {ticket.player for ticket in tickets}, tickets[0].criteria
        if table := next((table for table in formed if players & set(table)), None):
            assert players <= set(table)
            assert "-" not in table or criteria.bots_after_ms == 0
            if len(players) <= max(map(len, sides)):
                assert any(players <= {table[seat] for seat in side} for side in sides)
            else:
                own_sides = [{table[seat] for seat in side} - {"-"} for side in sides]
                assert all(side <= players for side in own_sides if side & players)
        else:
            assert criteria.bots_after_ms is None
            alone += len(players) == 1
    assert alone < seats


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("bluff", {"seats": 4, "match_rounds": 1}),
        ("hearts", {"seats": 4}),
        ("holdem", {"seats": 6}),
    ],
)
def test_only_a_game_with_no_end_is_given_one(game, options):
    assert kind_of(read_criteria(Seek(game=game))).options == options


def test_a_game_that_changes_the_default_of_match_rounds_keeps_it(monkeypatch):
    game = eights("    @property\n", "    match_rounds: int = 7\n\n    @property\n")
    monkeypatch.setitem(GAMES, game.name, game)

    assert kind_of(read_criteria(Seek(game=game.name, seats=2))).options == {"seats": 2}
