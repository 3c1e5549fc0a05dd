import re

import pytest

from cardhall_engine import Fault, check
from cardhall_engine.registry import GAMES
from support.eights import eights

pytestmark = pytest.mark.slow

DREW = "return [Drew(seat, self.stock[:1])]"
BROKEN = {
    "an unmarked secret": (
        "leak: Drew.cards shows .. to everyone",
        ('Annotated[Cards, SeenBy("seat")]', "Cards"),
    ),
    "a secret for the wrong seat": (
        "leak: Drew.cards shows .. to seat",
        (
            'SeenBy("seat")] = ()',
            'SeenBy("next")] = ()\n    next: int = 0',
            DREW,
            "return [Drew(seat, self.stock[:1], self.view.after(seat))]",
        ),
    ),
    "the stock in the view": (
        "leak: View.stock shows",
        ("stock: int", "stock: Cards", "stock=len(stock)", "stock=tuple(stock)"),
    ),
    "a drawn card's rank": (
        "leak: Drew.rank tells",
        (
            'SeenBy("seat")] = ()',
            'SeenBy("seat")] = ()\n    rank: str = ""',
            DREW,
            "return [Drew(seat, self.stock[:1], self.stock[0][0])]",
        ),
    ),
    "a count of a card that a double deck has twice": (
        "leak: View.stock tells",
        (
            "    @property\n",
            "    deck_size = 104\n\n    @property\n",
            "view.stock -= 1",
            "view.stock = self.stock.count(view.top)",
        ),
    ),
    "more cards dealt than the deck has": (
        "crash: Hands of .* can't be dealt from 52 cards",
        ("    @property\n", "    cards_dealt = 60\n\n    @property\n", "def cards_dealt", "def no"),
    ),
    "a card off the stock": ("lost_card: .. went nowhere", ("self.stock[1:]", "self.stock[2:]")),
    "a kitty that is partly dropped": (
        "lost_card: .. went nowhere",
        ("= deal.kitty", "= deal.kitty[:-1]"),
    ),
    "a wrong count": (
        "lost_card: .* `counts` are",
        ("self.pick_up(event.seat, event.cards)", "self.hands[event.seat] += event.cards"),
    ),
    "the next card in a prompt": (
        "leak: Peek.next shows .. to seat",
        (
            "class Table(",
            'class Peek(hall.YourTurn, tag="your_turn", kw_only=True):\n'
            "    next: Cards\nclass Table(",
            "hall.YourTurn(to",
            "Peek(next=self.stock[:1], to",
            "    view=View,",
            "    view=View, prompts=(Peek,),",
        ),
    ),
    "a default that the rules refuse": (
        "illegal_default: .* Draw while",
        ("case Draw() if self.stock:", "case Draw() if self.stock[1:]:"),
    ),
    "a bot that cheats": (
        "crash: The normal bot's move",
        ("    view=View,", '    view=View, bots={"normal": lambda *_: Play("BJ")},'),
    ),
    "a missing score": (
        "crash: .* a score for each seat",
        ("for count in counts))", "for count in counts[1:]))"),
    ),
    "a move that is not listed": (
        "crash: .* 'fold' is none",
        ('("play", otherwise)', '("play", "fold", otherwise)'),
    ),
    "a prompt that is not listed": (
        "crash: .* ObjectNow is not among",
        ("hall.YourTurn(", "hall.ObjectNow("),
    ),
    "a card drawn twice": ("lost_card: The hands hold more", ("self.stock[1:]", "self.stock")),
    "a pass at the wrong time": (
        "illegal_default: .* not among",
        ("default=default", "default=Pass()"),
    ),
    "passing for ever": ("endless: .* goes on past", (" and self.passes < len(counts)", "")),
    "nobody asked": (
        "endless: .* nobody is asked",
        ("to=(seat,)", "to=(seat,) if self.stock else ()"),
    ),
    "a change in deciding": (
        "journal: `passes` is",
        (
            "        match move:",
            "        self.passes += 1\n        match move:",
            "self.passes + 1 if isinstance(event, Passed) else 0",
            "self.passes",
        ),
    ),
    "chance in evolving": (
        "journal: `stock` is",
        ("self.stock[1:]", "tuple(__import__('random').sample(self.stock[1:], view.stock - 1))"),
    ),
    "a table that can't be read back": (
        "journal: .* can't be read back",
        ("passes: int", "passes: str"),
    ),
    "a card that is not held": (
        "crash: IllegalMove",
        ("hall.without(self.hands[seat], (card,))", "pass"),
    ),
    "half a point": ("crash: .* whole numbers", ("-count for", "count / 2 for")),
    "an event that is not listed": (
        "crash: `decide` must give",
        ("(Played, Drew, Passed)", "(Played, Passed)"),
    ),
    "an exception": (
        "crash: ZeroDivisionError",
        ("view.stock -= 1", "view.stock -= 1; 1 / (view.stock - 30)"),
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_built_in_game_passes(name):
    check(GAMES[name], rounds=60)


def test_the_game_in_the_docs_passes():
    assert check(eights(), rounds=200) == []


def test_what_never_came_up_is_named():
    assert check(eights("self.passes < len(counts)", "self.stock"), rounds=20) == ["Pass", "Passed"]


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_game_is_caught_and_its_seed_repeats_that(name):
    finding, changes = BROKEN[name]
    game = eights(*changes)

    with pytest.raises(Fault) as found:
        check(game, rounds=40)
    with pytest.raises(Fault) as again:
        check(game, rounds=1, seed=found.value.seed)

    assert re.match(finding, str(found.value)), str(found.value)
    assert found.value.kind == again.value.kind == finding.partition(":")[0]
    assert f"With seed {found.value.seed}:" in str(found.value)


def test_the_story_is_the_shortest_of_all_the_rounds():
    game, lengths = eights(*BROKEN["a card off the stock"][1]), []
    for seed in range(30):
        try:
            check(game, rounds=1, seed=seed)
        except Fault as fault:
            lengths.append(fault.moves)

    with pytest.raises(Fault) as found:
        check(game, rounds=30)

    assert found.value.moves == min(lengths) < max(lengths)
    assert "drew" in found.value.story[-1]
