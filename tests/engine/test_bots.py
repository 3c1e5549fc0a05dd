from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from msgspec import Struct

from cardhall_engine import Cards, IllegalMove, Move, Offer, Position, YourTurn
from cardhall_engine.bots import Bots
from cardhall_engine.game import Listener
from cardhall_engine.games import bluff
from cardhall_engine.registry import GAMES
from cardhall_engine.selfplay import SelfPlay, contest
from support import styles, twins
from support.felt import Felt


def win_rates(game, levels, rounds=40, **options):
    options = game.options(seats=len(levels), **options)
    outcomes = zip(*islice(contest(game, options, levels, seed=0), rounds), strict=True)
    return [sum(won for won, _ in each) / rounds for each in outcomes]


@pytest.mark.parametrize("name", ["bluff", "paodekuai"])
def test_a_bot_mostly_beats_seats_that_only_play_the_default(name):
    game = GAMES[name]
    game = replace(game, bots={**game.bots, "echo": lambda view, prompt, random: prompt.default})

    assert win_rates(game, ["normal", "echo", "echo", "echo"])[0] > 0.7


@pytest.mark.parametrize("options", [{}, {"decks": 2}, {"claims": "ascending"}])
def test_the_hard_bluffer_beats_three_normal_ones(options):
    assert win_rates(bluff.GAME, ["hard", "normal", "normal", "normal"], **options)[0] >= 0.35


@pytest.mark.parametrize("style", styles.STYLES)
def test_the_hard_bluffer_beats_a_table_of_one_style(style):
    hard, *others = win_rates(styles.GAME, ["hard", style, style, style])

    assert hard >= 0.35
    assert hard > max(others)


def test_the_hard_bluffer_remembers_its_own_cards_in_the_pile():
    table, bots = Felt("bluff", "QS QH QD 2C 5D", "3C 4C 5C", "6C 7C 8C"), Bots(bluff.GAME)

    def choice():
        return bots.choose("hard", table.table, 0, table.asked, Random(0))

    choice()
    bots.hear(table.play(0, "QS QH QD", claim="Q"))
    bots.hear(table.move(1, "accept") + table.move(2, "accept"))
    bots.hear(table.play(1, "3C 4C"))

    assert choice() == bluff.Object()


def test_a_bot_with_a_memory_hears_no_other_seats_cards():
    heard = []

    class Eavesdropper(Listener):
        def hear(self, event):
            heard.append(event)

        def __call__(self, view, prompt, random):
            heard.append(view.seat)
            return prompt.default

    game = replace(bluff.GAME, bots={**bluff.GAME.bots, "nosy": Eavesdropper})

    win_rates(game, ["nosy", "normal", "normal"], rounds=1)

    plays = [event for event in heard if isinstance(event, bluff.Played)]
    assert {(play.seat, bool(play.cards)) for play in plays} == {(0, True), (1, False), (2, False)}


def fallback_moves(position, game, seat, tries=20):
    prompt, bots = position.prompt(seat), Bots(game)
    return [bots.choose("normal", position.table, seat, prompt, Random(n)) for n in range(tries)]


def test_the_fallback_bot_takes_some_offers_and_lets_others_go():
    position = Position(twins.GAME, "sun", "moon", "sun", kitty="7 7")
    position.move(0, "draw")
    position.move(0, "discard", discard="sun")

    assert {type(move) for move in fallback_moves(position, twins.GAME, 2)} == {
        twins.Snap,
        type(None),
    }


class Meld(Struct):
    cards: Cards


class Lay(Move, tag="lay"):
    melds: tuple[Cards, ...] = ()
    extra: Meld | None = None


class Hinted(YourTurn, kw_only=True):
    choices: tuple[Cards, ...]


@pytest.mark.parametrize(
    ("hints", "is_legal"),
    [
        (
            (),
            lambda lay: sorted(map(sorted, lay.melds)) == [["2C", "3C", "4C"], ["KD", "KH", "KS"]],
        ),
        ((), lambda lay: lay.extra and sorted(lay.extra.cards) == ["KD", "KH", "KS"]),
        (
            (("9D", "2C", "KH", "4C", "7H", "3C"),),
            lambda lay: ("9D", "2C", "KH", "4C", "7H", "3C") in lay.melds,
        ),
    ],
    ids=["melds", "a struct", "a hint"],
)
def test_the_fallback_bot_finds_nested_moves(hints, is_legal):
    class Table(twins.Table):
        def prompts(self):
            return [Hinted(to=(0,), moves=("lay",), default=Lay(), choices=hints)]

        def decide(self, seat, move):
            if not is_legal(move):
                raise IllegalMove("bad_meld", "Lay others.")
            return []

    game = replace(twins.GAME, deck=(), table=Table, moves=(Lay,))
    position = Position(game, "KD 2C 9D KH 3C 7H KS 4C", "5S")

    assert sum(bool(is_legal(move)) for move in fallback_moves(position, game, 0)) >= 15


def test_self_play_starts_a_new_match_after_each():
    matches = []
    outcomes = contest(twins.GAME, twins.Options(), ["normal"] * 3, 0, matches.append)

    scores = [[score for _, score in each] for each in islice(outcomes, 24)]

    # Three tables take turns, and a match has four rounds.
    totals = [[*map(sum, zip(*scores[n : n + 12 : 3], strict=True))] for n in (0, 1, 2, 12, 13, 14)]
    assert matches == [[total == max(each) for total in each] for each in totals]
    assert any(map(any, totals))


def test_a_bot_is_asked_once_about_an_offer_that_stays_open():
    asked = []

    def decline(view, prompt, random):
        if isinstance(prompt, Offer):
            asked.append(prompt.to)
        return None if "peek" not in prompt.moves else twins.Peek()

    class Table(twins.Table):
        def prompts(self):
            return [*super().prompts(), Offer(to=(0, 1), moves=("snap",))]

        def _can_snap(self, seat):
            return False

    game = replace(twins.GAME, table=Table, bots={"normal": decline})
    table = SelfPlay(game, twins.Options(), ["normal"] * 3, Random(0))
    table.begin(table.shuffled_deal())
    for _ in range(12):
        table.play_step()

    assert sorted(asked) == [(0,), (1,)]
