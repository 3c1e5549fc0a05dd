from itertools import combinations
from random import Random

import pytest
from msgspec import to_builtins

from cardhall_engine.cards import deck_of
from cardhall_engine.games.climbing import Pass
from cardhall_engine.games.climbing.combos import combo_of, height_of
from cardhall_engine.games.climbing.hard.counting import Odds
from cardhall_engine.games.climbing.hard.planning import Planner, counts_of, tally_of
from cardhall_engine.games.doudizhu import Bid
from cardhall_engine.visibility import view_for
from support.felt import Felt

RANKS = "3456789TJQKA2BR"
LEVELS = pytest.mark.parametrize("level", ["normal", "hard"])


def take(ranks, deck):
    cards = []
    for rank in ranks:
        cards.append(next(card for card in deck if card[0] == rank))
        deck.remove(cards[-1])
    return tuple(cards)


def cards(ranks):
    return take(ranks, list(deck_of(54)))


def ending(*hands):
    """Dou Dizhu with the rest of the deck played out. The first hand is the landlord's."""
    deck = list(deck_of(54))
    table = Felt("doudizhu", *(" ".join(take(hand, deck)) for hand in hands))
    table.move(0, "bid", points=3)
    table.table.view.played = (tuple(deck), (), ())
    return table


def play(table, ranks):
    (seat,) = table.to_move
    table.play(seat, " ".join(take(ranks, list(table.table.hands[seat]))))


def move(table, level, seat):
    return table.game.bots[level](view_for(table.table, seat), table.asked, Random(0))


def choice(table, level="hard"):
    chosen = move(table, level, *table.to_move)
    if chosen == Pass():
        return "pass"
    return "".join(card[0] for card in sorted(chosen.cards, key=height_of))


def play_out(table, levels):
    while table.to_move:
        (seat,) = table.to_move
        table.move(seat, **to_builtins(move(table, levels[seat], seat)))
    return table.result


def dealt(deck, seats, size):
    return [" ".join(deck[seat * size : (seat + 1) * size]) for seat in range(seats)]


@pytest.mark.parametrize(
    ("hand", "chains", "loose"),
    [
        ("345667789T", ["34567", "6789T"], ""),
        ("3455667", ["34567"], "56"),
        ("334455K", ["334455"], "K"),
        ("33344459", ["333444"], "59"),
        ("3455556JQKA2", [], "3455556JQKA2"),
    ],
)
def test_a_hand_is_planned_into_few_plays(hand, chains, loose):
    plan = Planner(tally_of(cards(hand))).whole

    assert ["".join(RANKS[h] * chain.width for h in chain.body) for chain in plan.chains] == chains
    assert plan.loose == tally_of(cards(loose))


def test_a_plan_has_every_card_once_even_when_the_planner_runs_out_of_work():
    hand = cards("33344555667788899TTJJJQQKKAA")
    planner = Planner(tally_of(hand))

    for card in hand:
        plan = planner.without(tally_of((card,)))
        planned = plan.loose + sum(chain.cards for chain in plan.chains)
        assert planned + tally_of((card,)) == tally_of(hand)
        assert max(counts_of(plan.loose)) <= 4


@pytest.mark.parametrize(("ranks", "size"), [("T", 1), ("K", 3), ("99", 2), ("QQ", 4), ("22", 4)])
def test_the_odds_are_those_of_trying_every_hand(ranks, size):
    unseen, combo = cards("3557JJKKK2"), combo_of(cards(ranks))
    hands = list(combinations(unseen, size))

    def beats(some):
        return (other := combo_of(some)) is not None and other.beats(combo)

    odds = Odds(counts_of(tally_of(unseen)), [size])

    beaten = sum(any(map(beats, combinations(hand, len(ranks)))) for hand in hands)
    assert odds.holds(combo) == pytest.approx(1 - beaten / len(hands), abs=0.005)
    assert odds.goes_out_on(combo) == pytest.approx(sum(map(beats, hands)) / len(hands))


def test_the_hard_bot_cashes_what_cannot_be_beaten_and_keeps_its_low_card_for_last():
    assert play_out(ending("3AA2", "K", "QQ"), ["hard"] * 3).winners == (0,)


def test_it_leads_no_single_to_a_rival_with_one_card():
    assert choice(ending("35599", "K", "QQJJ")) in ("55", "99")


def test_it_keeps_a_straight_whole_and_answers_with_a_spare_card():
    table = ending("3446699JJAA2", "45678Q33TT", "5577889KKK")
    play(table, "3")

    assert choice(table) == "Q"


def test_it_bombs_to_go_out():
    table = ending("2245", "33336", "789J")
    play(table, "22")

    assert choice(table) == "3333"


@LEVELS
def test_a_peasant_leaves_the_trick_to_its_partner(level):
    table = ending("3446688TT", "K57", "25599JQ")
    play(table, "3")
    play(table, "K")

    assert choice(table, level) == "pass"


@LEVELS
def test_a_peasant_goes_out_even_over_its_partner(level):
    table = ending("344", "K57", "2")
    play(table, "3")
    play(table, "K")

    assert choice(table, level) == "2"


def test_a_peasant_leads_its_lowest_card_to_a_partner_with_one():
    table = ending("4559TJKK", "2336688Q", "7")
    play(table, "4")
    play(table, "2")
    table.passes(2, 0)

    assert choice(table) == "3"


def test_a_peasant_overtakes_its_partner_to_stop_the_landlord():
    table = ending("3K", "5779TJ", "24468")
    play(table, "3")
    play(table, "5")

    assert choice(table) == "2"


@LEVELS
def test_a_bot_bids_on_a_strong_hand_and_on_a_weak_one_only_to_save_the_round(level):
    def auction(hand, first):
        deck = list(deck_of(54))
        return Felt("doudizhu", " ".join(take(hand, deck)), *dealt(deck, 2, 17), first=first)

    strong, weak = "3456789KKKAA222BR", "334557799TJJQQ8K3"
    last_to_call = auction(weak, first=1)
    last_to_call.passes(1, 2)

    assert move(auction(strong, first=0), level, 0) == Bid(3)
    assert move(auction(weak, first=0), level, 0) == Pass()
    assert move(last_to_call, level, 0) == Bid(1)


@pytest.mark.parametrize("game", ["doudizhu", "paodekuai"])
def test_hard_bots_play_out_lopsided_and_crowded_deals_legally(game):
    for seed in range(80):
        random = Random(seed)
        seats, size = (3, 54) if game == "doudizhu" else (random.randint(2, 4), 52)
        deck = random.sample(deck_of(size), size)
        if seed % 2:
            deck.sort(key=lambda card: height_of(card) + 4 * random.random())
        cuts = [0, *sorted(random.sample(range(1, size + 1), seats))]
        hands = [" ".join(deck[cuts[seat] : cuts[seat + 1]]) for seat in range(seats)]
        table = Felt(game, *hands, kitty=" ".join(deck[cuts[-1] :][:3]))

        assert play_out(table, ["hard"] * seats).reason == "won"


def test_a_hard_bot_wins_more_than_its_share_of_pao_de_kuai():
    def wins(seed):
        hands = dealt(Random(seed).sample(deck_of(52), 52), 4, 13)
        table = Felt("paodekuai", *hands, first=seed % 4)
        return play_out(table, ["hard", "normal", "normal", "normal"]).winners == (0,)

    assert sum(map(wins, range(300))) >= 0.35 * 300


def test_hard_bots_beat_normal_ones_at_dou_dizhu_on_the_same_cards():
    def landlord_wins(seed, landlord, peasants):
        deck = Random(seed).sample(deck_of(54), 54)
        table = Felt("doudizhu", *dealt(deck, 3, 17), kitty=" ".join(deck[51:]))
        table.move(0, "bid", points=3)
        return play_out(table, [landlord, peasants, peasants]).winners == (0,)

    as_landlord = sum(landlord_wins(seed, "hard", "normal") for seed in range(80))
    as_peasants = sum(not landlord_wins(seed, "normal", "hard") for seed in range(80))

    assert as_landlord + as_peasants >= 0.65 * 160
