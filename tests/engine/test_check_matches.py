"""`check` finds faults in matches, own decks, shuffles, pauses, offers and private views."""

import re

import pytest

from cardhall_engine import Fault, check
from cardhall_engine.checking import playthrough
from support.planting import twins

pytestmark = pytest.mark.slow

UNIQUE_CARDS = "DECK = 3 * (", 'DECK = tuple(f"c{n}" for n in range(18)) or ('
SHUFFLED = "self.stock, self.discards = cards, ()"
CARRY = "self.snaps += sum(table.view.snaps)"
PAUSE = "[hall.Pause(then=[Scored()])]"
OFFER = 'Chance(to=twins, moves=("snap",))'
SUNS = 'sum(hand.count("sun") for hand in {}.hands)'
REFUSAL = '        raise IllegalMove("wrong_move"'

BROKEN = {
    "an own card in a public field": (
        "leak: Drew.cards shows .* to everyone",
        ('cards: Annotated[Cards, SeenBy("seat")]', "cards: Cards"),
    ),
    "a seen card that was shuffled back": (
        r"leak: View.next_card shows c\d+ to everyone",
        (*UNIQUE_CARDS, SHUFFLED, f"{SHUFFLED}; view.next_card = cards[:1]"),
    ),
    "the order of a shuffle of repeated cards": (
        "leak: View.remark tells",
        (SHUFFLED, f"{SHUFFLED}; view.remark = str(cards.index(min(cards)))"),
    ),
    "a count of repeated cards that all have seen": (
        "leak: View.remark tells",
        (
            "view.top = (card,)",
            "view.top = (card,); view.remark = str(self.stock.count(card))",
        ),
    ),
    "a peek that no event declares": (
        "leak: View.next_card (shows|tells)",
        ("Peeked(seat, self.stock[:1])", "Peeked(seat)"),
    ),
    "a private view for the wrong seat": (
        "leak: View.next_card (shows|tells)",
        ("if seat == self.peeker", "if self.peeker is not None"),
    ),
    "a private view that tells of the stock": (
        "leak: View.remark tells seat",
        ('{"next_card": self.stock[:1]}', '{"remark": str(self.stock[-1:] < ("s",))}'),
    ),
    "a card in an offer": (
        "leak: Chance.hint (shows|tells)",
        (OFFER, 'Chance(to=twins, moves=("snap",), hint=self.stock[0])'),
    ),
    "an offer that depends on the stock": (
        "leak: Whether there is an offer tells seat",
        ("if self._can_snap(s))", 'if self._can_snap(s) and self.stock[0] < "s")'),
    ),
    "a pause as long as a hidden card": (
        "leak: Pause.length tells",
        # The pause comes last, and few replays of a long round get that far.
        (
            "TURNS = 14",
            "TURNS = 1",
            PAUSE,
            "[hall.Pause(then=[Scored()], length=len(self.hands[seat][0]))]",
        ),
    ),
    "a hand that is carried into the next round": (
        "leak: View.next_card shows",
        (
            "snaps: int = 0",
            "snaps: int = 0\n    kept: Cards = ()",
            CARRY,
            "self.kept = table.hands[self.seats[0]]",
            "earlier=deal.match.snaps",
            "earlier=0, next_card=deal.match.kept",
        ),
    ),
    "a count that is carried into the next round": (
        "leak: View.earlier tells",
        (CARRY, f"self.snaps = {SUNS.format('table')}"),
    ),
    "a count in the last step": (
        "leak: Scored.note tells",
        ("[Scored()]", f"[Scored(str({SUNS.format('self')} + 10))]"),
    ),
    "a card in leaving": (
        "leak: Scored.note (shows|tells)",
        ("[Left(seat)]", "[Scored(self.hands[seat][0])]"),
    ),
    "a shuffle that drops a card": (
        "lost_card: .* went nowhere",
        ("cards=self.discards", "cards=self.discards[1:]"),
    ),
    "a shuffle of too many cards": (
        "lost_card: A shuffle has more of",
        ("cards=self.discards", "cards=self.discards * 4"),
    ),
    "a match that can't be read back": (
        "journal: The Match .* can't be read back",
        ("snaps: int = 0", "snaps: int = 0\n    best: int = 0", CARRY, "self.best = 'none'"),
    ),
    "a match that can't be stored": (
        "journal: The Match .* can't be read back",
        ("snaps: int = 0", "snaps: int = 0\n    best: int = 0", CARRY, "self.best = object"),
    ),
    "a match that comes back changed": (
        r"journal: `best` is \[1\], but from the store \(1,\)",
        ("snaps: int = 0", "snaps: int = 0\n    best: tuple = ()", CARRY, "self.best = [1]"),
    ),
    "a match that the deal changes": (
        "journal: `snaps` is",
        (
            "snaps: int = 0",
            "snaps: dict[int, int] = {}",
            CARRY,
            "pass",
            "earlier=deal.match.snaps",
            "earlier=deal.match.snaps.setdefault(0, 0)",
        ),
    ),
    "a match that never ends": (
        "endless: .* a match goes on past",
        ("self.round >= 4", "self.round < 0"),
    ),
    "a match that can't be dealt": (
        "endless: .* too few seats get cards",
        ("else 2", "else 2 * (self.round < 3)"),
    ),
    "hands that outgrow the deck": (
        r"crash: Hands of .* can't be dealt from 18 cards",
        ("return 3 if", "return (3 if self.round < 4 else 30) if"),
    ),
    "half a point in the totals": (
        "crash: `totals` are .* whole numbers",
        (CARRY, "self.totals = tuple(total / 1 for total in self.totals)"),
    ),
    "seats that can't be ranked": (
        "crash: TypeError",
        ("    def is_over(", "    def standing(self, seat): return {seat: 0}\n    def is_over("),
    ),
    "a pause with no events": ("crash: A `Pause` needs events", ("[Scored()]", "[]")),
    "a pause among prompts": (
        "crash: A `Pause` or `Shuffle` comes first",
        (f"[{OFFER}]", PAUSE),
    ),
    "pauses for ever": ("endless: .* pauses or shuffles for ever", ("[Scored()]", "[Left(0)]")),
    "a pause's event that is not listed": (
        "crash: A pause's `then` must give",
        ("Left, Scored,", "Left,"),
    ),
    "two offers to a seat": (
        r"crash: Seat \d has 2 offers",
        (f"[{OFFER}]", f"[{OFFER}] * 2"),
    ),
    "an offer that is not listed": (
        "crash: .* Chance is not among",
        ("(hall.YourTurn, Chance)", "(hall.YourTurn,)"),
    ),
    "a shuffle that is not listed": (
        "crash: .* lists `Shuffled`",
        ("Scored, hall.Shuffled)", "Scored)"),
    ),
    "a leaving that is not listed": (
        "crash: `events_on_leave` must give",
        ("Snapped, Left,", "Snapped,"),
    ),
    "a turn for an empty seat": (
        "crash: .* but the seats are",
        ("view.order[(view.order.index(seat) + 1) % len(view.order)]", "view.after(seat)"),
    ),
    "a refusal that changes the table": (
        "journal: `has_drawn` is .* even when it refuses",
        (REFUSAL, f"        self.has_drawn = True\n{REFUSAL}"),
    ),
    "a bot that gives no move": (
        "crash: The normal bot gave no move",
        ("    deck=DECK,", '    deck=DECK, bots={"normal": lambda *_: None},'),
    ),
    "a fault in the last round": (
        "crash: ZeroDivisionError",
        (CARRY, "1 / (self.round - 4)"),
    ),
}

SOUND = {
    "as it is": (),
    "with no repeated cards": UNIQUE_CARDS,
    "with a peek that the view's field declares": (
        "Peeked(seat, self.stock[:1])",
        "Peeked(seat)",
        "next_card: Cards",
        "next_card: Annotated[Cards, FaceUp]",
    ),
    "with a record of the discards that outlasts a shuffle": (
        *UNIQUE_CARDS,
        "view.top = (card,)",
        "view.top = (card,); view.history += (card,)",
        'remark: str = ""',
        "history: Cards = ()",
    ),
    "with a last step that tells of hands that are then revealed": (
        *BROKEN["a count in the last step"][1],
        'reveal_after="match"',
        'reveal_after="round"',
        "snaps: int = 0",
        "snaps: Annotated[int, FaceUp] = 0",
    ),
    "with no end": ("def is_over(", "def is_never_asked("),
}


@pytest.fixture(autouse=True)
def shorter_matches(monkeypatch):
    monkeypatch.setattr(playthrough, "MOST_ROUNDS", 20)


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_passes_and_all_of_it_comes_up(name):
    has_twins = UNIQUE_CARDS[0] not in SOUND[name]

    assert check(twins(*SOUND[name]), rounds=40) == ([] if has_twins else ["Snap", "Snapped"])


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_game_is_caught_and_its_seed_repeats_that(name):
    finding, changes = BROKEN[name]
    game = twins(*changes)

    with pytest.raises(Fault) as found:
        check(game, rounds=60)
    with pytest.raises(Fault) as again:
        check(game, rounds=1, seed=found.value.seed)

    assert re.match(finding, str(found.value)), str(found.value)
    assert str(found.value) == str(again.value)


def test_the_story_of_a_late_fault_is_that_of_its_round():
    with pytest.raises(Fault) as found:
        check(twins(*BROKEN["a fault in the last round"][1]), rounds=1)

    story = found.value.story
    assert re.match("match: .*round: 4,", story[1])
    assert story[-1] == "no player -> {t: scored}"
    assert found.value.moves > 2 * len(story)


def test_the_last_match_is_played_to_its_end():
    played = []

    check(twins(), rounds=5, progress=lambda: played.append(1))

    assert len(played) == 8
