"""What a room does when nobody tells it to: bots move, and clocks run out."""

from cardhall_engine.messages import Event, ObjectNow, Prompt, Seat
from cardhall_engine.parsing import default_of
from cardhall_protocol.events import Presence, TimedOut
from cardhall_server.room import rounds, seating
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.state import RoomState
from cardhall_server.telemetry.logs import log_fault

TIMEOUTS_BEFORE_AUTOPLAY = 2


def due_ms(room: Room) -> int | None:
    """When `tick` next has something to do. While the room is paused, it has nothing."""
    state = room.state
    if state.paused_ms is not None or state.closed:
        return None
    if state.waiting_for is None:
        return state.ready_deadline_ms
    if not room.has_bots:
        return state.waiting_for.deadline_ms
    first = _first_due(state)
    return None if first is None else first[0]


def tick(room: Room) -> None:
    """Make the next step that is due, if one is."""
    state = room.state
    due = due_ms(room)
    if due is None or due > room.now_ms:
        return
    first = _first_due(state)
    if first is None:
        seating.leave(room, [seat for seat, at in state.humans() if at.player in state.awaited])
        return
    seat = first[1]
    occupant = state.at(seat)
    if occupant.bot or occupant.autoplay:
        events = _bots_choice(room, seat)
    else:
        room.emit(TimedOut(seat))
        if occupant.timeouts >= TIMEOUTS_BEFORE_AUTOPLAY:
            room.emit(Presence(seat, occupant.connected, autoplay=True))
        events = _default(state, seat)
    rounds.play(room, seat, events)


def _first_due(state: RoomState) -> tuple[int, Seat] | None:
    first = None
    for seat, prompt in state.prompts.items():
        due, occupant = prompt.deadline_ms, state.at(seat)
        if occupant.bot or occupant.autoplay:
            thought = state.asked_ms + _thinking_ms(state.options.bot_seconds, seat, prompt)
            due = thought if due is None else min(due, thought)
        if due is not None and (first is None or due < first[0]):
            first = due, seat
    return first


def _thinking_ms(seconds: float, seat: Seat, prompt: Prompt) -> int:
    """Like a person's: uneven, short over an objection, and long over a lead.

    The long one also leaves time to take in how the last trick or objection ended.
    """
    if isinstance(prompt, ObjectNow):
        seconds *= 0.7
    elif len(prompt.moves) == 1:
        seconds *= 2.5
    whim = (prompt.prompt * 7 + seat * 3) % 11 / 10
    return in_ms(seconds * (0.7 + 0.6 * whim))


def _bots_choice(room: Room, seat: Seat) -> list[Event]:
    state = room.state
    assert state.table is not None
    try:
        level, prompt = state.at(seat).level, state.prompts[seat]
        choice = room.bots.choose(level, state.table, seat, prompt, room.random)
        return state.table.decide(seat, choice)
    except Exception as error:
        log_fault("bot_failed", error, room=state.code, game=state.game_name)
        return _default(state, seat)


def _default(state: RoomState, seat: Seat) -> list[Event]:
    assert state.table is not None
    return state.table.decide(seat, default_of(state.game, state.prompts[seat]))
