import pytest

from cardhall_engine import Fault, check
from cardhall_engine.registry import GAMES
from support.eights import eights

DREW = "return [Drew(seat, self.stock[:1])]"
BROKEN = {
    "an unmarked secret": ("leak", ('Annotated[Cards, SeenBy("seat")]', "Cards")),
    "a secret for the wrong seat": (
        "leak",
        (
            'SeenBy("seat")] = ()',
            'SeenBy("next")] = ()\n    next: int = 0',
            DREW,
            "return [Drew(seat, self.stock[:1], self.view.after(seat))]",
        ),
    ),
    "the stock in the view": (
        "leak",
        ("stock: int", "stock: Cards", "stock=len(stock)", "stock=tuple(stock)"),
    ),
    "a drawn card's rank": (
        "leak",
        (
            'SeenBy("seat")] = ()',
            'SeenBy("seat")] = ()\n    rank: str = ""',
            DREW,
            "return [Drew(seat, self.stock[:1], self.stock[0][0])]",
        ),
    ),
    "a card off the stock": ("lost_card", ("self.stock[1:]", "self.stock[2:]")),
    "a card drawn twice": ("lost_card", ("self.stock[1:]", "self.stock")),
    "a pass at the wrong time": ("illegal_default", ("default=default", "default=Pass()")),
    "passing for ever": ("endless", (" and self.passes < len(counts)", "")),
    "nobody asked": ("endless", ("to=(seat,)", "to=(seat,) if self.stock else ()")),
    "a change in deciding": (
        "journal",
        (
            "        match move:",
            "        self.passes += 1\n        match move:",
            "self.passes + 1 if isinstance(event, Passed) else 0",
            "self.passes",
        ),
    ),
    "chance in evolving": (
        "journal",
        ("self.stock[1:]", "tuple(__import__('random').sample(self.stock[1:], view.stock - 1))"),
    ),
    "a table that can't be read back": ("journal", ("passes: int", "passes: str")),
    "a card that is not held": ("crash", ("hall.without(self.hands[seat], (card,))", "pass")),
    "half a point": ("crash", ("-count for", "count / 2 for")),
    "an event that is not listed": ("crash", ("(Played, Drew, Passed)", "(Played, Passed)")),
    "an exception": ("crash", ("view.stock -= 1", "view.stock -= 1; 1 / (view.stock - 30)")),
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
    kind, changes = BROKEN[name]
    game = eights(*changes)

    with pytest.raises(Fault) as found:
        check(game, rounds=40)
    with pytest.raises(Fault) as again:
        check(game, rounds=1, seed=found.value.seed)

    assert (found.value.kind, again.value.kind) == (kind, kind), str(found.value)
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
