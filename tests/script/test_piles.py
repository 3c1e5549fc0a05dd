"""Who sees what of a script's piles."""

from random import Random

import pytest
from msgspec import json

from cardhall_engine import Position
from cardhall_engine.script import Pass, Play, deck, game
from cardhall_engine.script.events import View
from cardhall_engine.visibility import copy_for, view_for
from support.scripts import SCRIPTS, RandomPlay


def table(rules, *hands, kitty="2S 3S 4S", **about):
    return Position(game(rules, seats=len(hands), hand=1, **about), *hands, kitty=kitty)


def seen(position, id):
    """By each seat, and then by a spectator."""
    members = [*range(len(position.table.hands)), None]
    piles = (position.view(member).pile(id) for member in members)
    return [" ".join(card or "?" for card in pile.cards) for pile in piles]


async def muddle(t):
    """Does all that can be done to piles, in an order that the first die decides."""
    random = Random(await t.roll(1000))
    audiences = ["all", "owner", "others", "nobody", [0, 2]]
    piles = [t.pile(f"p{n}", n % 3, seen_by=seen_by) for n, seen_by in enumerate(audiences)]
    piles += [t.stock, *t.hands]
    for _ in range(60):
        pile, seat = random.choice([pile for pile in piles if pile]), random.choice(t.seats)
        cards = random.sample([*pile], random.randint(1, min(3, len(pile))))
        match random.randrange(12):
            case 0:
                t.turn_up(cards)
            case 1:
                t.peek(seat, cards)
            case 2:
                t.note(cards, "noted")
            case 3:
                await t.shuffle(pile)
            case 4 if pile.seat is not None:
                if (audience := random.choice(audiences)) in ("others", [0, 2]):
                    await t.shuffle(pile)
                t.open(pile, audience)
            case 5 | 6:
                t.draw(pile, random.choice(piles), 2)
            case _:
                t.move(cards, random.choice(piles))
        await t.ask(seat, [Pass()])
    return t.result(winners=[])


MUDDLES = {
    "no copies": game(muddle, seats=3, hand=4, deck=deck("2345678")),
    "copies": game(muddle, seats=3, hand=4, deck=deck("23") * 4),
}


@pytest.mark.parametrize("game", (SCRIPTS | MUDDLES).values(), ids=[*SCRIPTS, *MUDDLES])
def test_each_member_s_events_fold_to_its_view(game):
    for seed in range(12 if game in MUDDLES.values() else 2):
        play, views = RandomPlay(game, seed), {}
        for _ in play.steps():
            for seat in None, *range(play.options.seats):
                hand = None if seat is None else play.deal.hands[seat]
                view = views.setdefault(seat, View.at_deal(seat, hand, play.deal.counts))
                for event in play.events:
                    view.apply(copy_for(event, seat))
                assert view == view_for(play.table, seat), seed


def test_a_member_is_sent_no_card_that_never_lay_where_it_could_see():
    game = MUDDLES["no copies"]
    for seed in range(12):
        play, known = RandomPlay(game, seed), {seat: set() for seat in (None, 0, 1, 2)}
        for _ in play.steps():
            for pile in play.table.run.round._piles.values():
                for seat, cards in known.items():
                    cards |= {card.name for card in pile if pile.shows(card, seat)}
            for seat, cards in known.items():
                cards |= set() if seat is None else {*play.deal.hands[seat]}
                sent = json.encode([copy_for(event, seat) for event in play.events]).decode()
                assert {card for card in game.deck if f'"{card}"' in sent} <= cards, seed


@pytest.mark.parametrize(
    ("seen_by", "expected"),
    [
        ("all", ["2S", "2S", "2S", "2S"]),
        ("owner", ["?", "2S", "?", "?"]),
        ("others", ["2S", "?", "2S", "?"]),
        ([0, 1], ["2S", "2S", "?", "?"]),
        ("nobody", ["?", "?", "?", "?"]),
    ],
)
def test_a_pile_says_who_sees_it(seen_by, expected):
    async def rules(t):
        t.draw(t.stock, t.pile("mine", 1, seen_by=seen_by))
        await t.ask(0, [Pass()])

    assert seen(table(rules, "AH", "KH", "QH"), "mine 1") == expected


def test_a_card_stays_turned_up_and_a_peek_ends_when_its_pile_changes():
    async def rules(t):
        t.turn_up(t.stock[0])
        t.peek(1, t.stock[1])
        await t.ask(0, [Pass()])
        t.draw(t.stock, t.hands[0])
        await t.ask(0, [Pass()])

    position = table(rules, "AH", "KH")
    assert seen(position, "stock") == ["4S ? ?", "4S 3S ?", "4S ? ?"]

    position.move(0, "pass")

    assert seen(position, "stock") == ["4S ?"] * 3


def test_nobody_is_told_where_in_a_hand_a_card_lay():
    async def rules(t):
        t.turn_up(t.hands[0][1])
        t.move((await t.ask(0, map(Play, t.hands[0]))).card, t.stock)
        await t.ask(0, [Pass()])

    def told(card):
        events = table(rules, "AH KH QH", "2C").move(0, "play", card=card)
        return [copy_for(event, 1) for event in events]

    assert told("AH") == told("QH")


@pytest.mark.parametrize("seen_by", ["nobody", "others", [0, 2]])
def test_opening_a_shuffled_hand_does_not_sort_it_for_a_seat_that_picks_unseen(seen_by):
    orders = []

    async def rules(t):
        await t.shuffle(t.hands[0])
        orders.append([*t.hands[0]])
        t.open(t.hands[0], seen_by)
        orders.append([*t.hands[0]])
        await t.ask(1, map(Play, t.hands[0]))

    table(rules, "2H 3H 4H 5H 6H 7H", "KH", "QH")

    assert orders[0] == orders[1] != sorted(orders[0], key=str)


def test_nothing_follows_a_card_through_a_shuffle():
    async def rules(t):
        t.turn_up(t.stock[0])
        t.peek(1, t.stock[1])
        t.note(t.stock[2], "this one")
        await t.shuffle(t.stock)
        await t.ask(0, [Pass()])

    position = table(rules, "AH", "KH")

    assert seen(position, "stock") == ["? ? ?"] * 3
    assert position.view(1).pile("stock").notes == ()


def test_a_kept_pile_is_in_the_next_round_and_puts_off_revealing():
    async def rules(t):
        shoe = t.pile("shoe")
        t.draw(t.stock, shoe, 2)
        await t.ask(0, [Pass()])
        return t.result(winners=[0])

    shoe = game(rules, seats=1, keep=["shoe"], rounds=3)
    position = Position(shoe, kitty="2S 3S 4S 5S")
    position.move(0, "pass")

    position.next_round(kitty="3S 5S 2S 4S")
    position.move(0, "pass")

    assert position.match.kept == {"shoe": ("2S", "3S", "5S", "4S")}
    assert shoe.reveal_after == "match"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda t: t.hands[0].remove(t.hands[0][0]), "changes only through its round"),
        (lambda t: t.move(deck()[0], t.stock), "2C is not a card on the table"),
        (lambda t: t.show(top=t.stock.top), "`top` is a hidden card"),
        (lambda t: t.say("{card}", card=t.hands[0][0]), "`card` is a hidden card"),
        (lambda t: t.show_to(1, theirs=t.hands[0][0]), "`theirs` is a hidden card"),
        (lambda t: t.say("{seat} wins"), r"takes the values \['seat'\]"),
        (lambda t: t.show(cards=[1]), "must be a number, a text"),
        (lambda t: t.pile("stock"), "a name of its own"),
        (lambda t: t.pile("x", seen_by="owner"), "needs a seat"),
        (lambda t: t.pile("x", 7), "7 is not a seat of this round"),
        (lambda t: t.pile("x", seen_by=0), "or some seats"),
        (lambda t: t.peek(7, t.stock.top), "7 is not a seat of this round"),
        (lambda t: t.open(t.hands[0], "others"), "Shuffle 'hand 0' before"),
        (lambda t: t.result(1, [7]), "7 is not a seat of this round"),
    ],
)
def test_a_mistake_is_raised_at_the_author_s_line(mistake, message):
    async def rules(t):
        mistake(t)

    with pytest.raises((TypeError, ValueError), match=message) as raised:
        table(rules, "AH 2C", "KH")

    assert "rules" in [entry.name for entry in raised.traceback]


def test_a_stock_that_lacks_some_copies_of_a_card_is_shuffled_again():
    async def rules(t):
        t.pile("shoe")
        await t.ask(0, [Pass()])

    shoe = game(rules, seats=1, deck=deck("23", "S") * 2, keep=["shoe"])
    kept = {"kept": {"shoe": ("2S",)}}
    tops = [Position(shoe, match=kept, seed=n).table.run.round.stock.top.name for n in range(600)]

    assert 170 < tops.count("2S") < 230  # a third, and not the sixth that the deal would give
