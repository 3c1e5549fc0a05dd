"""A room's bots: adding and removing them, and when and how they move."""

from cardhall_engine.game import DEFAULT_LEVEL
from cardhall_engine.match import Match
from cardhall_engine.messages import ObjectNow, Offer, Prompt, Seat
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room import records
from cardhall_server.room.faults import RUNAWAY
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.rules import moves, readiness, seating
from cardhall_server.room.rules.joining import bot_joining, check_seat_number, free_seat
from cardhall_server.room.state import RoomState
from cardhall_server.telemetry.logs import log_fault


def add(room: Room, command: commands.AddBot) -> None:
    state = room.state
    level = command.level.lower() or DEFAULT_LEVEL
    if level not in state.game.levels:
        raise Refused(
            Code.BAD_OPTIONS, f"A bot's `level` is one of: {', '.join(state.game.levels)}."
        )
    # A resend finds its bot seated, perhaps in the round that the bot's coming started.
    if command.seat is not None and command.seat in state.seats.bots():
        return
    _check_bot_command(state, command.seat)
    seat = free_seat(state, command.seat)
    room.emit(bot_joining(state, seat))
    room.emit(records.BotLevel(seat, level))
    readiness.finish_step(room)


def remove(room: Room, player: str, command: commands.RemoveBot) -> None:
    state = room.state
    _check_bot_command(state, command.seat)
    bots = [seat for seat in state.seats.bots() if command.seat in (None, seat)]
    if bots and state.seats_are_held and state.match.players[bots[-1]]:
        raise Refused(Code.FORBIDDEN, "That bot plays this match. Wait for `match_over`.")
    # A free seat stops the ready clock, which the one that it runs for may do only once.
    if bots and player in state.clocks.awaited and player in state.clocks.ready_left_ms:
        raise Refused(Code.FORBIDDEN, "The others are waiting for you. Get ready, or leave.")
    seating.leave(room, bots[-1:])


def thinking_ms(room: Room, seat: Seat, prompt: Prompt) -> int:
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


def move(room: Room, seat: Seat, prompt: Prompt) -> None:
    state, table = room.state, room.state.round.table
    assert table is not None
    try:
        choice = room.bots.choose(state.seats.at(seat).level, table, seat, prompt, room.random)
        events = [] if choice is None else table.decide(seat, choice)
    except RUNAWAY:
        raise
    except Exception as error:
        log_fault("bot_failed", error, room=state.code, game=state.game_name)
        choice = None
    if choice is not None:
        moves.play(room, seat, prompt, choice, events)
    elif isinstance(prompt, Offer):
        room.declined[seat] = prompt.prompt
    else:
        moves.play_default(room, seat)


def _check_bot_command(state: RoomState, seat: Seat | None) -> None:
    check_seat_number(state, seat)
    if state.reserved:
        message = "Who sits at a reserved table is for the one who reserved it to say."
        raise Refused(Code.FORBIDDEN, message, reason="reserved")
    if state.round.playing:
        raise Refused(Code.FORBIDDEN, "Bots come and go between rounds. Wait for `round_over`.")
