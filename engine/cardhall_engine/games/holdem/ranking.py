"""The ranking of poker hands.

Cards are counted as bits, 13 for each suit from the two up, so that a bot can rank hundreds of
hands for one decision. No library is used: those that are well kept are large.
"""

from cardhall_engine import Cards

RANKS = "23456789TJQKA"
KINDS = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
BITS = {
    rank + suit: 1 << 13 * s + r for s, suit in enumerate("CDHS") for r, rank in enumerate(RANKS)
}
_SUIT = (1 << 13) - 1

# The kind of hand, the ranks that make it, and the kickers. The greater wins.
Strength = tuple[int, int, int]


def bits_of(cards: Cards) -> int:
    return sum(map(BITS.__getitem__, cards))


def strength(cards: int) -> Strength:
    """Of the best five among at most seven cards."""
    suits = c, d, h, s = cards & _SUIT, cards >> 13 & _SUIT, cards >> 26 & _SUIT, cards >> 39
    # Seven cards that hold a flush have too few left for a full house or four of a kind.
    for suit in suits:
        if suit.bit_count() >= 5:
            top = _top_of_straight(suit)
            return (STRAIGHT_FLUSH, top, 0) if top else (FLUSH, _highest(5, suit), 0)
    ranks = c | d | h | s
    pairs = c & d | h & s | (c | d) & (h | s)
    trips = _highest(1, c & d & (h | s) | h & s & (c | d))
    if quads := c & d & h & s:
        return QUADS, quads, _highest(1, ranks ^ quads)
    if trips and pairs != trips:
        return FULL_HOUSE, trips, _highest(1, pairs ^ trips)
    if top := _top_of_straight(ranks):
        return STRAIGHT, top, 0
    if trips:
        return TRIPS, trips, _highest(2, ranks ^ trips)
    if pairs.bit_count() >= 2:
        pairs = _highest(2, pairs)
        return TWO_PAIR, pairs, _highest(1, ranks ^ pairs)
    if pairs:
        return PAIR, pairs, _highest(3, ranks ^ pairs)
    return HIGH_CARD, _highest(5, ranks), 0


def _highest(count: int, ranks: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1
    return ranks


def _top_of_straight(ranks: int) -> int:
    """How high the best straight is, or 0 with none."""
    ranks = ranks << 1 | ranks >> 12  # the ace also counts low
    return (ranks & ranks << 1 & ranks << 2 & ranks << 3 & ranks << 4).bit_length()
