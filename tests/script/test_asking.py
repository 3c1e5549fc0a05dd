"""The questions that a script asks, and what a client may answer."""

import asyncio
from random import Random

import pytest
from msgspec import defstruct, to_builtins

from cardhall_engine import IllegalMove, Position
from cardhall_engine.script import (
    Card,
    Match,
    Move,
    Options,
    Pass,
    Play,
    any_cards,
    any_groups,
    any_number,
    deck,
    game,
)
from cardhall_engine.script.questions import random_move
from cardhall_engine.validation import BadGame
from cardhall_engine.visibility import copy_for


class Unit(Card):
    wounds: list[int]


class Bet(Move):
    chips: int


class GiveAway(Move):
    cards: tuple[Card, ...]


class Knock(Move):
    melds: tuple[tuple[Card, ...], ...]


class Swap(Move):
    card: Card
    suit: str
    chips: int | None = None
    cards: tuple[Card, ...] | None = None


class Split(Move):
    front: tuple[Card, ...]
    back: tuple[Card, ...]


def table(rules, *hands, kitty="2S 3S 4S", **about):
    return Position(game(rules, seats=len(hands), hand=1, **about), *hands, kitty=kitty)


def asking(choices, *hands, **more):
    """A table that asks seat 0 once, and the list that gets its answer."""
    answers = []

    async def rules(t):
        answers[:] = [await t.ask(0, choices(t), **more)]
        return t.result(winners=[0])

    return table(rules, *hands, deck=deck() + deck("A", "H")), answers


def told(events, seat):
    return to_builtins([copy_for(event, seat) for event in events])


def test_the_prompt_lists_each_move_once_and_the_first_is_the_default():
    position, _ = asking(lambda t: [*map(Play, t.hands[0]), Pass()], "AH TC AH")

    prompt = to_builtins(position.prompt(0))

    plays = [{"t": "play", "card": "AH"}, {"t": "play", "card": "TC"}]
    assert prompt["choices"] == [*plays, {"t": "pass"}]
    assert (prompt["default"], prompt["moves"]) == (plays[0], ("play", "pass"))


def test_a_move_is_read_as_people_type_it():
    position, answers = asking(lambda t: [GiveAway((*t.hands[0],))], "AH TC")

    position.move(0, " Give_Away", cards=["10c", " ah"])

    assert [card.name for card in answers[0].cards] == ["AH", "TC"]


def test_a_position_reads_its_cards_as_people_type_them():
    assert asking(lambda t: [Pass()], "ah 10c")[0].hand(0) == "AH TC"

    with pytest.raises(IllegalMove, match="'ZZ' is not a card of this game"):
        asking(lambda t: [Pass()], "ZZ")


def test_a_card_that_the_script_adds_beside_its_deck_can_be_played():
    coin = Card("Gold Coin")

    async def rules(t):
        t.add([coin], t.hands[0])
        await t.ask(0, map(Play, t.hands[0]))
        return t.result(winners=[0])

    position = table(rules, "AH", deck=deck(), cards=[coin])

    position.move(0, "play", card="gold coin")

    assert position.result.winners == (0,)


def same_rank(knock):
    if any(len({card.rank for card in meld}) > 1 for meld in knock.melds):
        raise IllegalMove("no_meld", "A meld has one rank.")


@pytest.mark.parametrize(
    ("t", "fields", "refusal"),
    [
        ("play", {"card": "KD"}, 'Choose one of: .*"chips":"2 to 8, in steps of 2".*"card":"5C"'),
        ("bet", {"chips": 3}, "`chips` is 2 to 8, in steps of 2."),
        ("give_away", {"cards": "5C"}, "`cards` takes 2 cards."),
        ("give_away", {"cards": "5C 5C"}, "Name each card of `cards` once, of: 5C 5D 5H 6H."),
        ("knock", {"melds": ["5C 5D", "5C 5H"]}, "Name each card of `melds` once"),
        ("knock", {"melds": ["5C 6H"]}, "A meld has one rank."),
    ],
)
def test_a_wrong_move_is_told_what_would_be_right_and_changes_nothing(t, fields, refusal):
    def choices(t):
        hand = t.hands[0]
        blanks = Bet(any_number(2, 9, 2)), GiveAway(any_cards(hand, 2)), Knock(any_groups(hand, 2))
        return [*blanks, Play(hand[0])]

    judge = lambda move: isinstance(move, Knock) and same_rank(move)  # noqa: E731
    position, answers = asking(choices, "5C 5D 5H 6H", judge=judge)
    assert position.prompt(0).default == Bet(2)

    with pytest.raises(IllegalMove, match=refusal):
        position.move(0, t, **fields)

    position.move(0, "knock", melds=["5H 5C"])
    assert repr(answers) == "[Knock(melds=((5H, 5C),))]"


def test_of_many_choices_a_refusal_names_those_of_the_kind_that_was_tried():
    position, _ = asking(lambda t: [*map(Bet, range(30)), Play(t.hands[0][0])], "AH KH")

    with pytest.raises(IllegalMove, match=r'one of: {"t":"play","card":"AH"}, {"t":"bet".*, …'):
        position.move(0, "play", card="KH")


def test_an_unseen_card_is_chosen_by_its_place_whatever_order_the_script_lists_it_in():
    position, answers = asking(lambda t: map(Play, sorted(t.stock, key=str)), "AH")

    places = [choice.card for choice in position.prompt(0).choices]
    position.move(0, "play", card="stock#0")

    assert (places, answers[0].card.name) == (["stock#0", "stock#1", "stock#2"], "4S")


def test_neither_forms_nor_their_default_tell_the_order_of_unseen_cards():
    def choices(t):
        stock = sorted(t.stock, key=str)
        return [Swap(card, "H", cards=any_cards(stock, 2)) for card in stock]

    prompt = asking(choices, "AH")[0].prompt(0)

    assert [form.move["card"] for form in prompt.forms] == ["stock#0", "stock#1", "stock#2"]
    assert (prompt.default.card, prompt.default.cards) == ("stock#0", ("stock#0", "stock#1"))


@pytest.mark.parametrize("pick", [tuple, lambda cards: any_cards(cards, 2)])
def test_places_and_texts_are_read_as_people_type_them(pick):
    position, answers = asking(lambda t: [Swap(t.stock[0], "H", cards=pick(t.stock[1:]))], "AH")

    position.move(0, "swap", card="Stock #0", suit=" h", cards=["stock# 1", "STOCK#2"])

    assert repr(answers) == "[Swap(card=4S, suit='H', chips=None, cards=(3S, 2S))]"


@pytest.mark.parametrize("given", [{"chips": 1}, {"cards": "AH"}])
def test_a_blank_that_is_left_empty_is_refused(given):
    def choices(t):
        return [Swap(t.hands[0][0], "H", any_number(1, 10**12), any_cards(t.hands[0], 1))]

    with pytest.raises(IllegalMove, match=r"`cards` takes 1|`chips` is 1 to"):
        asking(choices, "AH")[0].move(0, "swap", card="AH", suit="H", **given)


def splitting(t):
    return [Split(any_cards(t.hands[0], 1, 3), any_cards(t.hands[0][:2], 1))]


def test_a_card_goes_into_one_blank_of_a_move_and_its_copy_into_another():
    position, answers = asking(splitting, "AH 2C AH")
    assert to_builtins(position.prompt(0).default) == {
        "t": "split",
        "front": ("2C",),
        "back": ("AH",),
    }

    with pytest.raises(IllegalMove, match="Name each card of `front` once, of: AH AH"):
        position.move(0, "split", front="2C", back="2C")

    position.move(0, "split", front="AH", back="AH")
    assert answers[0].front != answers[0].back


def test_a_bot_s_play_out_puts_no_card_into_two_blanks():
    hand, random = deck("A"), Random(0)
    choices = [Split(any_cards(hand, 0, 4), any_cards(hand, 1, 4))]

    moves = [random_move(choices, None, random) for _ in range(100)]

    assert all(move.back and {*move.front}.isdisjoint(move.back) for move in moves)
    assert {len(move.front) for move in moves} == {0, 1, 2, 3}


@pytest.mark.parametrize("kind", [dict[str, Card], frozenset[Card], tuple[Swap, ...]])
def test_a_move_may_not_hold_cards_in_a_way_that_would_send_their_faces(kind):
    lay = defstruct("Lay", [("melds", kind)], bases=(Move,))

    async def rules(t):
        await t.ask(0, [lay(())])

    with pytest.raises(BadGame, match=r"`Lay\.melds` may be a card"):
        game(rules, seats=1)


def test_a_seat_is_not_offered_the_kind_of_move_that_it_is_asked_for():
    async def rules(t):
        await t.ask_and_offer(0, [Bet(1)], {0: [Bet(2)]})

    with pytest.raises(ValueError, match="asked and offered the same kind"):
        table(rules, "AH")


def test_a_hand_is_shuffled_before_another_seat_picks_from_it():
    with pytest.raises(ValueError, match="Shuffle 'hand 1' before"):
        asking(lambda t: map(Play, t.hands[1]), "AH", "KH QH")


def test_others_are_told_a_move_without_its_hidden_cards_and_a_secret_move_not_at_all():
    def choices(t):
        return [Play(t.hands[0][0])]

    plain = asking(choices, "AH", "KH")[0].move(0, "play", card="AH")
    secret = asking(choices, "AH", "KH", secret=True)[0].move(0, "play", card="AH")

    assert told(plain, 1) == [{"t": "chose", "seat": 0, "move": {"t": "play", "card": None}}]
    assert told(secret, 1) == [{"t": "chose", "seat": 0}]


def test_moves_that_are_made_at_once_are_told_when_all_are_in():
    async def rules(t):
        bets = await t.ask_all({seat: [Bet(any_number(1, 9))] for seat in t.seats})
        return t.result({seat: bet.chips for seat, bet in bets.items()})

    position = table(rules, "AH", "KH")

    assert told(position.move(1, "bet", chips=7), 0) == [{"t": "chose", "seat": 1}]
    assert position.to_move == [0]
    events = told(position.move(0, "bet", chips=3), 0)
    assert [event["move"]["chips"] for event in events[1:]] == [3, 7]
    assert (position.result.scores, position.result.winners) == ((3, 7), (1,))


@pytest.mark.parametrize(("last", "winners"), [("pass", ()), ("bet", (2,))])
def test_the_first_to_answer_is_asked_beside_those_who_can_only_pass(last, winners):
    async def rules(t):
        first = await t.ask_first({1: [], 2: [Bet(1)]})
        return t.result(winners=first[:1] if first else [])

    position = table(rules, "AH", "KH", "QH")
    assert position.to_move == [1, 2]

    position.move(1, "pass")
    position.move(2, last, **({"chips": 1} if last == "bet" else {}))

    assert position.result.winners == winners


def test_an_offer_is_not_waited_for():
    async def rules(t):
        seat, _ = await t.ask_and_offer(0, [Pass()], {0: [Bet(1)], 1: [Bet(2)], 2: []})
        return t.result(winners=[seat])

    position = table(rules, "AH", "KH", "QH")
    assert (position.to_move, position.prompt(2)) == ([0], None)

    position.move(1, "bet", chips=2)

    assert position.result.winners == (1,)


def test_one_question_may_have_a_longer_clock():
    assert asking(lambda t: [Pass()], "AH", clock=3)[0].prompt(0).timeout_ms == 60_000


def test_a_script_takes_its_own_options_and_values_that_last():
    class Stakes(Options):
        stake: int = 1

    class Pot(Match):
        chips: int = 0

    async def rules(t, match: Pot, options: Stakes):
        match.chips += options.stake
        await t.ask(0, [Pass()])
        if t.number == 2:
            t.end_match()
        return t.result({0: match.chips})

    position = Position(game(rules, seats=2, rounds=0), stake=5)
    position.move(0, "pass")
    assert position.winners is None

    position.next_round()
    position.move(0, "pass")

    assert (position.match.totals, position.winners) == ((15, 0), (0,))


def test_a_script_that_gives_no_result_is_named():
    async def rules(t):
        pass

    with pytest.raises(TypeError, match=rf"`rules` \({__file__}, line \d+\) must end with"):
        table(rules, "AH")


def test_a_script_may_await_only_its_round():
    async def rules(t):
        await asyncio.sleep(0)

    with pytest.raises(TypeError, match="may await only its own round"):
        table(rules, "AH")


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ({"seats": (3, 2)}, "`seats` is a number"),
        ({"seats": (2, 8), "hand": 7}, "52 cards can't give 8 `seats` a `hand` of 7 each"),
        ({"seats": 2, "teams": 3}, "`teams` is how many sides there are, from 1 to 2"),
        ({"seats": 2, "deck": ["AH"]}, "A card is like"),
        ({"seats": 2, "deck": [Card("Imp"), Card("Imp", text="big")]}, "Two different cards"),
        ({"seats": 2, "keep": ["shoe"], "hand": 2}, "deals for itself"),
        ({"seats": 2, "keep": ["stock"]}, "piles that the script lays"),
        ({"seats": 2, "deck": [Unit("Imp", [])]}, "Make `wounds` of 'Imp' a tuple"),
    ],
)
def test_a_game_that_can_t_be_played_is_refused(about, message):
    async def rules(t):
        pass

    with pytest.raises(BadGame, match=message):
        game(rules, **about)
