"""Who wins a match, who ranks where, and whether it is rated."""

from dataclasses import replace
from itertools import islice

import pytest
from msgspec import json, structs

from cardhall_engine import Position
from cardhall_engine.registry import GAMES
from cardhall_engine.selfplay import contest
from cardhall_server.http.players import played_match
from cardhall_server.runtime.webhook_bodies import posts_of
from cardhall_server.settings import Settings
from support import blackjack
from support.backend import SECRET
from support.eights import eights
from support.rooms import Bench, on_the_wire

NOBODY_WINS = '"won", winners,', '"lost", (),', "-count for", "0 for"


def rated(game, **options):
    bench = Bench(game, **options)
    bench.state.rated = "all"
    return bench.begin()


def ending(bench):
    return next(sealed for sealed in bench.journal if sealed.finished)


def posted(bench):
    webhook = {"webhook_url": "http://127.0.0.1/results", "webhook_secret": SECRET}
    settings = Settings(**webhook, webhook_events=["match"])
    state = structs.replace(bench.state, stacked=None)  # or else nothing is posted
    return json.decode(json.encode(*posts_of(ending(bench), state, settings)))


def test_when_all_pass_in_dou_dizhu_it_is_dealt_again_unasked():
    bench = rated("doudizhu", match_rounds=1)
    for _ in range(2):
        bench.play_out()
        bench.restart(after_seconds=1, connected=("ann", "bob", "cy"))
        bench.wait(3)
    assert [over["reason"] for over in bench.seen("round_over")] == ["no_bid"] * 2
    assert (bench.seen("match_over"), bench.state.round.playing) == ([], True)

    bench.move(2, {"t": "bid", "points": 3})
    bench.play_out()

    (over,) = bench.seen("match_over")
    assert (over["winners"], over["first_round"], over["last_round"]) == ([2], 1, 3)


def test_a_match_in_which_nothing_was_decided_has_no_winner_and_is_not_rated():
    bench = rated("doudizhu", match_rounds=1, rounds=1)

    bench.play_out()

    assert (bench.seen("match_over")[0]["winners"], ending(bench).finished.rated) == ([], False)


def test_leaving_before_anything_is_decided_is_rated():
    bench = rated("doudizhu", match_rounds=1)
    bench.play_out()

    bench.leave(0)

    assert (bench.seen("match_over")[0]["winners"], ending(bench).finished.rated) == ([1, 2], True)


def test_a_match_can_be_lost_by_all(monkeypatch):
    monkeypatch.setitem(GAMES, "eights", eights(*NOBODY_WINS))
    bench = Bench("eights", match_rounds=1).begin()

    bench.play_out()

    assert bench.seen("match_over")[0]["winners"] == []
    assert (posted(bench)["winners"], posted(bench)["winner_ids"]) == ([], [])
    assert played_match(ending(bench).finished).winners == ()


def test_a_leaver_makes_no_winner_of_a_lost_match(monkeypatch):
    monkeypatch.setitem(GAMES, "eights", eights(*NOBODY_WINS))
    bench = Bench("eights", match_rounds=1, on_leave="bot").begin()

    bench.leave(0)
    bench.play_out()

    assert bench.seen("match_over")[0]["winners"] == []


def test_simulate_counts_no_win_in_a_lost_match():
    game, matches = eights(*NOBODY_WINS), []
    options = game.options(seats=2, match_rounds=1)

    list(islice(contest(game, options, ["normal"] * 2, 0, matches.append), 2))

    assert matches == [[False, False]] * 2


@pytest.mark.parametrize(("hand", "winners"), [("KH QH", (0,)), ("2H 3H", ())])
def test_a_solo_match_is_won_or_lost(hand, winners):
    position = Position(blackjack.GAME, hand, kitty="TS 8S", hands=1)

    position.move(0, "stand")

    assert position.winners == winners


def test_one_side_loses_together_whatever_its_own_scores():
    class Together(blackjack.Match):
        teams = classmethod(lambda cls, options: ((0, 1),))

    game = replace(blackjack.GAME, match=Together)
    position = Position(game, "2H 3H", "4H 5H", kitty="TS 8S", hands=1)
    position.leave(1)

    position.move(0, "stand")

    assert (position.ranks, position.winners) == ((2, 1), ())


def test_partners_lose_a_forfeit_together():
    bench = Bench("spades", on_leave="forfeit").begin()

    bench.leave(0)

    over = bench.seen("match_over")[0]
    assert (over["winners"], over["ranks"], over["left"]) == ([1, 3], [3, 1, 3, 1], [0])


def knock_out(bench, seat):
    """Seat 0 has the best cards and the most chips."""
    while bench.state.round.playing:
        ((turn, prompt),) = bench.state.round.prompts.items()
        stay = {"t": "raise", "to": prompt.max_to} if prompt.max_to else {"t": prompt.moves[1]}
        bench.move(turn, stay if turn in (0, seat) else {"t": "fold"})
    bench.wait(5)


@pytest.mark.parametrize(
    ("leaves_after", "ranks", "gave_up"), [(2, [1, 2, 3, 4], []), (1, [1, 2, 4, 3], [2])]
)
def test_a_leaver_keeps_a_place_only_if_already_knocked_out(leaves_after, ranks, gave_up):
    hands, board = ("AS AH", "KS KH", "QS QH", "JS JH"), ["2C", "7D", "9C", "3D", "4S"]
    bench = Bench("holdem", hands, kitty=board, seats=4, pause_seconds=0, bot_seconds=9).begin()

    for number, seat in enumerate((3, 2, 1), 1):
        knock_out(bench, seat)
        if number == leaves_after:
            bench.leave(2)
            bench.restart(after_seconds=0, connected=("ann", "bob", "di"))

    over = bench.seen("match_over")[0]
    assert (over["ranks"], over["left"]) == (ranks, [2])
    assert posted(bench)["left"] == [*ending(bench).finished.over.left] == gave_up
    assert on_the_wire(bench.restored()) == on_the_wire(bench.state)
