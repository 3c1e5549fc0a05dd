"""What a room does when nobody tells it to: bots move, pauses end, and clocks run out."""

from cardhall_engine.match import Match
from cardhall_engine.messages import Event, MidTurnMove, Move, ObjectNow, Offer, Prompt, Seat
from cardhall_engine.parsing import default_of
from cardhall_protocol.events import Presence, TimedOut
from cardhall_server.room.faults import RUNAWAY
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.rules import prompts, rounds, seating
from cardhall_server.telemetry.logs import log_fault

TIMEOUTS_BEFORE_AUTOPLAY = 2
_MOST_MOVES_IN_A_TURN = 100


def due_ms(room: Room) -> int | None:
    """When `tick` next has something to do. While the room is paused, it has nothing."""
    state = room.state
    if state.paused_ms is not None or state.closed:
        return None
    if state.waiting_for is None:
        return state.start_deadline_ms or state.ready_deadline_ms
    if not room.has_bots:
        return state.waiting_for.deadline_ms
    first = _first_due(room)
    return state.waiting_for.deadline_ms if first is None else first[0]


def tick(room: Room) -> None:
    """Make the next step that is due, if one is."""
    state = room.state
    due = due_ms(room)
    if due is None or due > room.now_ms:
        return
    if first := _first_due(room):
        _, seat, prompt = first
        if state.at(seat).bot or state.at(seat).autoplay:
            _move_for_bot(room, seat, prompt)
        else:
            _time_out(room, seat)
    elif state.playing:
        rounds.end_pause(room)
    elif state.start_deadline_ms:
        rounds.deal_and_seal(room)
    else:
        seating.leave(room, [seat for seat, at in state.humans() if at.player in state.awaited])


def _first_due(room: Room) -> tuple[int, Seat, Prompt] | None:
    """The next answer of a bot, or deadline of a person. None if a pause ends before that."""
    state, first = room.state, None
    offers = [
        (s, offer) for s, offer in state.offers.items() if room.declined.get(s) != offer.prompt
    ]
    for seat, prompt in (*offers, *state.prompts.items()):
        due, occupant = prompt.deadline_ms, state.seats[seat]
        if occupant and (occupant.bot or occupant.autoplay):
            thought = state.asked_ms + _thinking_ms(room, seat, prompt)
            due = thought if due is None else min(due, thought)
        if due is not None and (first is None or due < first[0]):
            first = due, seat, prompt
    end_ms = state.waiting_for.deadline_ms if state.waiting_for else None
    return None if first and end_ms and end_ms < first[0] else first


def _thinking_ms(room: Room, seat: Seat, prompt: Prompt) -> int:
    """Like a person's: uneven, short over an objection, and long over a lead.

    The long one also leaves time to take in how the last trick or objection ended. A game that is
    written for matches has pauses for that.
    """
    seconds = room.state.options.bot_seconds
    if isinstance(prompt, ObjectNow | Offer):
        seconds *= 0.7
    elif len(prompt.moves) == 1 and room.game.match is Match:
        seconds *= 2.5
    whim = (prompt.prompt * 7 + seat * 3) % 11 / 10
    return in_ms(seconds * (0.7 + 0.6 * whim))


def _move_for_bot(room: Room, seat: Seat, prompt: Prompt) -> None:
    state = room.state
    assert state.table is not None
    try:
        move = room.bots.choose(state.at(seat).level, state.table, seat, prompt, room.random)
        events = [] if move is None else state.table.decide(seat, move)
    except RUNAWAY:
        raise
    except Exception as error:
        log_fault("bot_failed", error, room=state.code, game=state.game_name)
        move = None
    if move is not None:
        _play(room, seat, prompt, move, events)
    elif isinstance(prompt, Offer):
        room.declined[seat] = prompt.prompt
    else:
        _play_default(room, seat)


def _time_out(room: Room, seat: Seat) -> None:
    """Play the defaults to the end of the seat's turn."""
    state = room.state
    room.emit(TimedOut(seat))
    if state.at(seat).timeouts >= TIMEOUTS_BEFORE_AUTOPLAY:
        room.emit(Presence(seat, state.at(seat).connected, autoplay=True))
    kind = type(state.prompts[seat])
    for _ in range(_MOST_MOVES_IN_A_TURN):
        move = _play_default(room, seat)
        if not (isinstance(move, MidTurnMove) and type(state.prompts.get(seat)) is kind):
            break


def _play_default(room: Room, seat: Seat) -> Move:
    table, prompt = room.state.table, room.state.prompts[seat]
    assert table is not None
    move = default_of(room.game, prompt)
    _play(room, seat, prompt, move, table.decide(seat, move))
    return move


def _play(room: Room, seat: Seat, prompt: Prompt, move: Move, events: list[Event]) -> None:
    prompts.close(room, seat, prompt, move)
    rounds.play(room, events)
    room.seal(is_move=True)
