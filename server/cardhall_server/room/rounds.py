"""A round from its deal to its result."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from cardhall_engine import shuffle
from cardhall_engine.cards import Cards, deck_of
from cardhall_engine.game import Deal, Result, Table
from cardhall_engine.messages import Event, Seat
from cardhall_protocol.events import RoomClosed, RoundOver
from cardhall_server.room import prompts
from cardhall_server.room.creation import new_secret
from cardhall_server.room.records import Drawn, NextSecret, Pool, Shown
from cardhall_server.room.room import Room
from cardhall_server.room.state import ABANDONED
from cardhall_server.telemetry.logs import log_fault

T = TypeVar("T")


def deal_and_seal(room: Room) -> None:
    """Start a round if everyone is ready and here. Either way, seal the step."""
    state = room.state
    waiting = not (state.playing or state.closed) and state.paused_ms is None
    # The older Bluff routes' tables have no clocks, and their players call when they please.
    by_mail = state.queue and not state.options.turn_seconds
    if waiting and all(at and at.ready and (at.connected or by_mail) for at in state.seats):
        room.emit(_pool(room))
        assert state.table is not None
        _tell_bots(room, room.bots.begin, state.table)
        if not room.game.known_to_clients:
            _show(room, state.table)
        prompts.ask(room, state.table.prompts())
    room.seal()


def play(room: Room, seat: Seat, events: list[Event]) -> None:
    """Fold what a move caused, go on to the next prompts or the round's end, and seal the step."""
    state = room.state
    table = state.table
    assert table is not None
    for event in events:
        table.evolve(event)
        room.draft.append(event)
    if room.bots.listeners:
        _tell_bots(room, room.bots.hear, events)
    if not room.game.known_to_clients:
        _show(room, table)
    result = table.result()
    if result is None:
        del state.prompts[seat]  # if it is asked again, that is a new prompt
        prompts.ask(room, table.prompts())
    else:
        _finish(room, result)
    room.seal(is_move=True)


def draw(room: Room, seat: Seat, count: int, key: str) -> Cards:
    """The next few of the seat's dealt cards, for front ends that draw a hand so."""
    state = room.state
    occupant, pool = state.at(seat), state.pool
    if pool is None or pool.players[seat] != occupant.player:
        return ()
    dealt, drawn = pool.deal.hands[seat], occupant.drawn
    if drawn is None or drawn.key != key:
        start = drawn.stop if drawn else 0
        drawn = Drawn(seat, start, min(start + count, len(dealt)), key)
        if drawn.stop > start:
            room.emit(drawn)
            room.seal()
    return dealt[drawn.start : drawn.stop]


def abandon(room: Room) -> None:
    _finish(room, Result(ABANDONED, winners=(), scores=(0,) * len(room.state.seats)))


def _tell_bots(room: Room, tell: Callable[[T], None], news: T) -> None:
    try:
        tell(news)
    except Exception as error:
        log_fault("bot_failed", error, room=room.state.code, game=room.state.game_name)
        room.bots.listeners.clear()


def _show(room: Room, table: Table[Any]) -> None:
    room.emit(Shown(to_builtins(table.view), tuple(table.hands)))


def _pool(room: Room) -> Pool:
    state = room.state
    options, round = state.options, state.round + 1
    occupants = [state.at(seat) for seat in range(options.seats)]
    pool, entropy = state.pool_id(round), tuple(occupant.entropy for occupant in occupants)
    if state.stacked is None:
        cards = shuffle.shuffled(deck_of(options.deck_size), pool, state.secret, entropy)
        deal = Deal.of(cards, options)
    else:
        deal = state.stacked
        cards = sum(deal.hands, ()) + deal.kitty
    if deal.first is None:
        last_winners = state.last_round.winners if state.last_round else ()
        deal = replace(deal, first=state.game.table.opener(deal, round, last_winners))
    return Pool(
        id=pool,
        room=state.code,
        round=round,
        at_ms=room.now_ms,
        cards=cards,
        commitment=shuffle.commitment(pool, state.secret),
        entropy=entropy,
        stacked=state.stacked is not None,
        players=tuple(occupant.player for occupant in occupants),
        names=tuple(occupant.name for occupant in occupants),
        deal=deal,
    )


def _finish(room: Room, result: Result) -> None:
    state = room.state
    pool, table, reveal = state.pool, state.table, state.options.reveal
    assert pool is not None
    assert table is not None
    next_secret = new_secret(room.random)
    if not room.all_seats.issuperset(result.winners):
        raise ValueError("a winner is not a seat of this table")
    prompts.close_all(room)
    room.emit(
        RoundOver(
            round=pool.round,
            pool=pool.id,
            reason=result.reason,
            players=pool.players,
            winners=result.winners,
            left=tuple(seat for seat, at in enumerate(state.seats) if at is None or at.left),
            scores=result.scores,
            totals=tuple(map(sum, zip(state.totals, result.scores, strict=True))),
            secret=state.secret if reveal and not pool.stacked else None,
            hands=tuple(table.hands) if reveal else None,
            next_commitment=shuffle.commitment(state.pool_id(pool.round + 1), next_secret),
        )
    )
    room.emit(NextSecret(next_secret))
    if pool.round == state.options.rounds:
        room.emit(RoomClosed("finished"))
