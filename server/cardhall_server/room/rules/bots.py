"""A room's bots: adding and removing them, and when and how they move."""

from typing import Any

from cardhall_engine.game import DEFAULT_LEVEL, Searcher, Table
from cardhall_engine.match import Match
from cardhall_engine.messages import Move, ObjectNow, Offer, Prompt, Seat
from cardhall_engine.parsing import read_move
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room import records, serialization
from cardhall_server.room.faults import RUNAWAY
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.rules import moves, readiness, seating
from cardhall_server.room.rules.joining import bot_joining, check_seat_number, free_seat
from cardhall_server.room.search import Search, SearchJob
from cardhall_server.room.state import RoomState
from cardhall_server.telemetry.logs import log_fault

_SHORTEST_WAIT_MS = 200  # for a search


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


def due_ms(room: Room, seat: Seat, prompt: Prompt) -> int:
    """When the bot next acts. A search runs in the last three quarters of its time to think."""
    asked_ms, whole_ms = room.state.round.asked_ms, thinking_ms(room, seat, prompt)
    if search := _search_for(room, seat, prompt):
        return max(asked_ms + whole_ms, 0 if search.outcome else search.until_ms)
    return asked_ms + (whole_ms // 4 if _would_search(room, seat, prompt) else whole_ms)


def act(room: Room, seat: Seat, prompt: Prompt) -> Search | None:
    """Move, or else give the search that has to come first."""
    if _search_for(room, seat, prompt) or not _would_search(room, seat, prompt):
        _move(room, seat, prompt)
        return None
    state, seed = room.state, room.random.getrandbits(63)
    table = serialization.encode(state.round.table)
    job = SearchJob(state.seats.at(seat).level, table, seat, isinstance(prompt, Offer), seed)
    thought_ms = state.round.asked_ms + thinking_ms(room, seat, prompt)
    until_ms = max(thought_ms, room.now_ms + _SHORTEST_WAIT_MS)
    until_ms = min(until_ms, prompt.deadline_ms or until_ms)
    search = Search(state.code, room.game, prompt, job, until_ms)
    room.searches[seat, type(prompt)] = search
    return search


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


def _move(room: Room, seat: Seat, prompt: Prompt) -> None:
    state, table = room.state, room.state.round.table
    assert table is not None
    try:
        choice = _choice(room, table, seat, prompt)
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


def _choice(room: Room, table: Table[Any], seat: Seat, prompt: Prompt) -> Move | None:
    search = _search_for(room, seat, prompt)
    if search and (outcome := search.outcome):
        if outcome.found:
            return None if outcome.move is None else read_move(room.game, outcome.move)
        if outcome.ended_worker:
            room.unsearched_round = room.state.round.number
    return room.bots.choose(room.state.seats.at(seat).level, table, seat, prompt, room.random)


def _search_for(room: Room, seat: Seat, prompt: Prompt) -> Search | None:
    """One that was for another prompt counts for nothing."""
    search = room.searches.get((seat, type(prompt)))
    return search if search and search.prompt == prompt else None


def _would_search(room: Room, seat: Seat, prompt: Prompt) -> bool:
    """A game that has ended a worker, as by a loop, gets no other in that round."""
    bot = room.game.bots.get(room.state.seats.at(seat).level)
    if not (isinstance(bot, Searcher) and bot.has_a_choice(prompt)):
        return False
    return room.unsearched_round != room.state.round.number


def _check_bot_command(state: RoomState, seat: Seat | None) -> None:
    check_seat_number(state, seat)
    if state.reserved:
        message = "Who sits at a reserved table is for the one who reserved it to say."
        raise Refused(Code.FORBIDDEN, message, reason="reserved")
    if state.round.playing:
        raise Refused(Code.FORBIDDEN, "Bots come and go between rounds. Wait for `round_over`.")
