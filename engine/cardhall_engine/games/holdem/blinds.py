"""The bets that are forced before a round: who has the big blind, and what each seat posts."""

from collections.abc import Iterator

from cardhall_engine import Deal, Seat
from cardhall_engine.games.holdem.match import HoldemMatch, HoldemOptions, seats_after
from cardhall_engine.games.holdem.messages import Posted


def dealt_in(deal: Deal, after: Seat) -> list[Seat]:
    """The seats that have cards, in turn from the left of `after`."""
    return [seat for seat in seats_after(after, len(deal.hands)) if deal.hands[seat]]


def next_big_blind(deal: Deal) -> Seat:
    """In a tournament the button moves on by one player, and the blinds follow it.

    Heads-up and at a ring table, that could give a seat the big blind twice running, or let it
    skip one. There it is the big blind that moves on by one.
    """
    match: HoldemMatch = deal.match
    seats = dealt_in(deal, after=match.button)
    if match.big_blind is not None and (match.ring or len(seats) == 2):
        return dealt_in(deal, after=match.big_blind)[0]
    return seats[2] if len(seats) > 2 else seats[1]


def small_blind(deal: Deal, big: Seat) -> Seat | None:
    """At a ring table it follows one's own big blind. If that player has gone, nobody posts it."""
    match: HoldemMatch = deal.match
    seats = dealt_in(deal, after=big)
    is_dead = match.ring and len(seats) > 2 and seats[-2] != match.big_blind
    return None if is_dead else seats[-2]


def forced_bets(deal: Deal, options: HoldemOptions, small: Seat | None, big: Seat) -> list[Posted]:
    """In the order in which they are posted. A short stack posts what it has."""
    stacks = {seat: deal.match.stack(seat, options) for seat in dealt_in(deal, after=big)}
    # Nobody could win the part of an ante that is above every other stack.
    most = sorted(stacks.values())[-2]
    posts = []
    for due in _bets_due(deal, options, small, big):
        chips = min(due.chips, stacks[due.seat])
        if due.kind == "ante" and options.ante_by == "all":
            chips = min(chips, most)
        if chips:
            stacks[due.seat] -= chips
            posts.append(Posted(due.seat, chips, due.kind))
    return posts


def _bets_due(
    deal: Deal, options: HoldemOptions, small: Seat | None, big: Seat
) -> Iterator[Posted]:
    match: HoldemMatch = deal.match
    seats = dealt_in(deal, after=big)
    small_chips, big_chips = options.blinds(match.round)
    ante = options.ante_in(match.round)
    # Whoever has the big blind has waited for it. Heads-up, both seats pay a blind in any case.
    debtors = seats[:-1] if match.ring and len(seats) > 2 else []
    owe_big = [seat for seat in debtors if seat in (*match.newcomers, *match.missed_big)]
    if options.ante_by == "all":
        yield from (Posted(seat, ante, "ante") for seat in seats)
    if small is not None and small not in owe_big:
        yield Posted(small, small_chips)
    yield from (Posted(seat, big_chips) for seat in (big, *owe_big))
    # A big blind that is short of chips pays the blind first.
    if options.ante_by == "big_blind":
        yield Posted(big, ante, "ante")
    for seat in debtors:
        if seat in match.missed_small and seat not in match.newcomers:
            yield Posted(seat, small_chips, "dead_blind")
