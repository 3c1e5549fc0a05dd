from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardhall_engine.cards import deck_of, without
from cardhall_engine.games.climbing.combos import combo_of
from cardhall_engine.games.climbing.hints import plays

RANKS = "3456789TJQKA2BR"


def combo(ranks):
    return combo_of(tuple(rank + ("J" if rank in "BR" else "S") for rank in ranks))


def name(ranks):
    return combo(ranks) and combo(ranks).shape.name


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ("3332", "trio_single"),
        ("33344", "trio_pair"),
        ("TJQKA", "straight"),
        ("333444555666", "plane"),
        ("333444555777", "plane_singles"),
        ("QQQKKKAAA222", "plane_singles"),
        ("33344455", "plane_singles"),
        ("333355", "four_singles"),
        ("BR", "rocket"),
        ("", None),
        ("34", None),
        ("3456", None),
        ("JQKA2", None),
        ("3344", None),
        ("AAA222", None),
        ("333BR", None),
        ("333444BR", None),
        ("33334444", None),
        ("33334445", None),
        ("3334445555", None),
    ],
)
def test_what_cards_read_as(ranks, expected):
    assert name(ranks) == expected


def candidates():
    """Every run of equal stacks, with every choice of the singles or pairs that might go on it."""
    yield "BR"
    for width in range(1, 5):
        for low, high in combinations(range(len(RANKS) + 1), 2):
            body, length = "".join(rank * width for rank in RANKS[low:high]), high - low
            kickers = {3: length, 4: 2 * (length == 1)}.get(width, 0)
            yield body
            for times in (1, 2):
                if kickers and len(body) + kickers * times <= 20:
                    for extra in combinations_with_replacement(RANKS, kickers):
                        yield body + "".join(extra) * times


def test_a_deck_with_jokers_has_27471_distinct_plays():
    def in_the_deck(ranks):
        return all(ranks.count(rank) <= (1 if rank in "BR" else 4) for rank in set(ranks))

    distinct = {"".join(sorted(ranks)) for ranks in candidates() if in_the_deck(ranks)}
    counts = Counter(filter(None, map(name, distinct)))

    assert counts == {
        "single": 15,
        "pair": 13,
        "trio": 13,
        "trio_single": 182,
        "trio_pair": 156,
        "straight": 36,
        "pair_chain": 52,
        "plane": 45,
        "plane_singles": 21_822,
        "plane_pairs": 2939,
        "four_singles": 1326,
        "four_pairs": 858,
        "bomb": 13,
        "rocket": 1,
    }


@pytest.mark.parametrize(
    ("higher", "lower"),
    [("2", "A"), ("R", "B"), ("4443", "3332"), ("3333", "22"), ("3333", "222234"), ("BR", "2222")],
)
def test_what_beats_what(higher, lower):
    assert combo(higher).beats(combo(lower))
    assert not combo(lower).beats(combo(higher))


@pytest.mark.parametrize(("one", "other"), [("5", "5"), ("44", "3"), ("456789", "34567")])
def test_what_is_equal_or_unlike_beats_nothing(one, other):
    assert not combo(one).beats(combo(other))
    assert not combo(other).beats(combo(one))


# Few ranks, so that trios, planes and fours are common.
CROWDED = [card for card in deck_of(54) if card[0] in "QKA2BR3"]
hands = st.sampled_from([CROWDED, deck_of(54)]).flatmap(st.permutations).map(lambda d: d[:11])


@given(hands, hands, st.integers(0, 100))
def test_hints_are_legal_weakest_first_and_miss_no_body(hand, other, choice):
    leads = list(plays(tuple(other), None))
    subsets = (cards for size in range(1, 12) for cards in combinations(hand, size))
    possible = set(filter(None, map(combo_of, subsets)))

    for to_beat in (None, combo_of(leads[choice % len(leads)])):
        hints = list(plays(tuple(hand), to_beat))
        read = list(map(combo_of, hints))

        assert all(len(without(hand, hint)) == len(hand) - len(hint) for hint in hints)
        assert set(read) == {c for c in possible if to_beat is None or c.beats(to_beat)}
        assert not any(earlier.beats(later) for earlier, later in combinations(read, 2))
