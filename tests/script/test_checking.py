"""`check` finds the faults that are planted in a script, and says where they are."""

import random
import time
from datetime import datetime

import pytest

from cardhall_engine import Fault, Position, check
from cardhall_engine.script import Move, Pass, Play, game


class Guess(Move):
    suit: str


def planted(fault):
    """Two play out their hands, and `fault` is called before each turn for more choices."""

    async def rules(t):
        played = t.pile("played", seen_by="all")
        for seat in t.order() * 3:
            more = fault(t)
            move = await t.ask(seat, [Pass(), *map(Play, t.hands[seat]), *(more or [])])
            if isinstance(move, Play):
                t.move(move.card, played)
        return t.result(winners=[0])

    return game(rules, seats=2, hand=3)


def found(fault):
    with pytest.raises(Fault) as raised:
        check(planted(fault), rounds=30)
    return raised.value


@pytest.mark.parametrize(
    "fault",
    [
        lambda t: t.show(next=t.stock.top.name),
        lambda t: t.show(next=t.stock.top.suit),
        lambda t: t.show(0, aces=sum(card.rank > "9" for card in t.hands[0])),
        lambda t: t.say("The next is a {suit}", suit=t.stock.top.suit),
        lambda t: t.say(f"The next is a {t.stock.top.suit}"),
        lambda t: [Guess(t.stock.top.suit)],
    ],
    ids=["a fact names it", "a fact", "a seat's fact", "a value", "a sentence", "a choice"],
)
def test_what_gives_a_hidden_card_away_is_a_leak(fault):
    fault = found(fault)

    assert fault.kind == "leak"
    assert f"before {__file__}, line" in fault.finding
    assert "`t.tell`" in fault.finding


@pytest.mark.parametrize(
    "allowed",
    [
        lambda t: t.tell("The next is a {suit}", suit=t.stock.top.suit),
        lambda t: t.show_to(0, next=t.stock.top.suit),
        lambda t: t.peek(1, t.stock.top),
    ],
)
def test_what_is_told_on_purpose_is_none(allowed):
    check(planted(allowed), rounds=30)


TURNS = iter(range(10**6))


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (lambda t: t.show(late=time.time() < 0), "reads a clock"),
        (lambda t: t.show(night=datetime.now().hour > 24), "reads a clock"),
        (lambda t: t.show(luck=random.choice([1, 1])), "takes chance of its own"),
        (lambda t: t.show(luck=random.Random().random()), "gives other events before"),
        (lambda t: t.show(turn=next(TURNS)), "gives other events before"),
    ],
)
def test_rules_that_would_not_repeat_are_found_at_their_line(fault, finding):
    fault = found(fault)

    assert (fault.kind, finding in fault.finding) == ("unrepeatable", True), fault
    assert f"{__file__}, line" in fault.finding


def test_choices_that_change_are_found_even_if_their_moves_are_secret():
    async def rules(t):
        await t.ask(0, [Guess(str(next(TURNS)))], secret=True)
        await t.ask(1, [Pass()])
        return t.result(winners=[0])

    with pytest.raises(Fault, match=f"unrepeatable: .* before {__file__}, line"):
        check(game(rules, seats=2), rounds=1)


def test_a_shuffle_that_is_not_awaited_is_an_error():
    with pytest.raises(TypeError, match=r"Line \d+ needs `await` before `t.shuffle`"):
        Position(planted(lambda t: t.shuffle(t.stock) and None))
