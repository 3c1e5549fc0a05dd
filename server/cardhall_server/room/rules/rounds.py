"""A round in play: from its deal, through moves, pauses and shuffles, to its result."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import to_builtins

from cardhall_engine import shuffle
from cardhall_engine.cards import Cards
from cardhall_engine.driver import MOST_STEPS_WITH_NO_PLAYER
from cardhall_engine.game import Result, Table
from cardhall_engine.messages import Event, Pause, Prompt, Seat, Shuffle, Shuffled
from cardhall_server.room.faults import RUNAWAY
from cardhall_server.room.records import Drawn, Shown
from cardhall_server.room.room import Room
from cardhall_server.room.rules import dealing, endings, prompts
from cardhall_server.room.state import ABANDONED
from cardhall_server.telemetry.logs import log_fault

T = TypeVar("T")


def deal_and_seal(room: Room) -> None:
    """Start a round if it is time to, or else set the clock for that. Then seal the step."""
    state = room.state
    if not (state.playing or state.closed) and state.paused_ms is None:
        start_ms = dealing.start_ms(room)
        if start_ms is None or start_ms > room.now_ms:
            dealing.set_start_clock(room, start_ms)
        else:
            if room.has_ending:
                room.seal()  # the new round might end at its deal, and a step ends only one
            room.emit(dealing.next_pool(room))
            assert state.table is not None
            _tell_bots(room, room.bots.begin, state.table)
            play(room, [], has_begun=False)
    room.seal()


def play(room: Room, events: list[Event], has_begun: bool = True) -> None:
    """Fold events, and go on to what the table next waits for, or else to the round's end."""
    table = room.state.table
    assert table is not None
    steps_with_no_player = 0
    while True:
        for event in events:
            table.evolve(event)
            room.draft.append(event)
        if room.bots.listeners:
            _tell_bots(room, room.bots.hear, events)
        result = table.result() if has_begun else None
        wanted = table.prompts() if result is None else []
        if not wanted or wanted[0].to or not (events := _events_at_once(room, wanted[0])):
            break
        has_begun, steps_with_no_player = True, steps_with_no_player + 1
        if steps_with_no_player == MOST_STEPS_WITH_NO_PLAYER:
            raise ValueError("a table must not pause or shuffle for ever")
    if not room.game.known_to_clients:
        _show(room, table)
    if result is None:
        prompts.ask(room, wanted)
    else:
        endings.end_round(room, result)


def end_pause(room: Room) -> None:
    assert room.state.table is not None
    pause = room.state.table.prompts()[0]
    assert isinstance(pause, Pause)
    play(room, pause.then)
    room.seal()


def play_on_without(room: Room, seat: Seat) -> None:
    assert room.state.table is not None
    if events := room.state.table.events_on_leave(seat):
        play(room, events)


def abandon(room: Room, seat: Seat | None, forfeit: bool) -> None:
    """End the round because a player left, or all did: with no score, unless its game gives one."""
    table = room.state.table
    assert table is not None
    events = [] if seat is None else table.events_on_leave(seat)
    for event in events:
        room.emit(event)
    if events and not room.game.known_to_clients:
        _show(room, table)
    no_score = Result(ABANDONED, winners=(), scores=(0,) * len(room.state.seats))
    endings.end_round(room, (table.result() if events else None) or no_score, forfeit)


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


def _events_at_once(room: Room, wanted: Prompt) -> list[Event]:
    """The outcome of a shuffle, or what follows a pause that takes no time."""
    state = room.state
    if isinstance(wanted, Shuffle) and (pool := state.pool):
        number = len(state.shuffles) + 1
        cards = shuffle.reshuffled(wanted.cards, pool.id, number, state.secret, pool.entropy)
        state.shuffles += (cards,)
        return [Shuffled(len(cards), cards)]
    if isinstance(wanted, Pause) and not wanted.length * state.options.pause_seconds:
        return wanted.then
    return []


def _tell_bots(room: Room, tell: Callable[[T], None], news: T) -> None:
    try:
        tell(news)
    except RUNAWAY:
        raise
    except Exception as error:
        log_fault("bot_failed", error, room=room.state.code, game=room.state.game_name)
        room.bots.listeners.clear()


def _show(room: Room, table: Table[Any]) -> None:
    assert room.state.pool is not None
    shown: tuple[dict[str, Any], ...] = ()
    if type(table).private_view_fields is not Table.private_view_fields:
        players = enumerate(room.state.pool.players)
        private = tuple(table.private_view_fields(seat) if who else {} for seat, who in players)
        shown = to_builtins(private) if any(private) else ()
    room.draft.append(Shown(to_builtins(table.view), tuple(table.hands), shown))
