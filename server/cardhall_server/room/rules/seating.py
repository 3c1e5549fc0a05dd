"""Who sits where: joining, leaving, readying, bots and chat. Each call is at most one step."""

import re
from collections.abc import Container, Iterable

from cardhall_engine.game import DEFAULT_LEVEL
from cardhall_engine.messages import Seat
from cardhall_protocol import commands, events
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room import records
from cardhall_server.room.aliases import Aliases
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.roster import use_aliases
from cardhall_server.room.rules import endings, prompts, rounds
from cardhall_server.room.rules.joining import (
    bot_joining,
    check_own_seat,
    check_seat_number,
    free_seat,
    player_joining,
)
from cardhall_server.room.state import RoomState

_ENTROPY = re.compile("[0-9a-f]{64}")


def sit(
    room: Room,
    player: str,
    name: str,
    ready: bool,
    keeps_autoplay: bool = False,
    wanted: Seat | None = None,
) -> Seat:
    """Take a free seat, or come back to one's own. It is for the caller to start the round."""
    state = room.state
    seat = state.seat_of(player)
    paused_ms = state.paused_ms
    if seat is None:
        joined = player_joining(state, player, name, wanted)
        room.emit(joined)
        # Whoever has let the ready clock run out can't keep the table waiting again.
        seat, ready = joined.seat, ready or state.ready_left_ms.get(player) == 0
    else:
        check_own_seat(seat, wanted)
    occupant = state.at(seat)
    autoplay = occupant.autoplay and keeps_autoplay
    if not occupant.connected or occupant.autoplay != autoplay:
        room.emit(events.Presence(seat, connected=True, autoplay=autoplay))
    if paused_ms is not None:
        prompts.extend(room, since_ms=paused_ms)
    if ready and not state.playing and not occupant.ready:
        room.emit(events.PlayerReady(seat, ready=True))
    _update_ready_clock(room)
    room.seal()
    return seat


def check_match(state: RoomState, player: str) -> None:
    """A table that a quick match was offered may have gone by the time that it gets there."""
    is_taken = all(state.seats) or (state.match and state.has_end)
    if state.closed or (is_taken and state.seat_of(player) is None):
        message = "The table filled as you came. Send this again for another."
        raise Refused(Code.UNAVAILABLE, message, retry_after_ms=50)


def mark_absent(room: Room, player: str) -> None:
    state = room.state
    seat = state.seat_of(player)
    if seat is not None and state.at(seat).connected and not state.closed:
        room.emit(events.Presence(seat, connected=False, autoplay=state.at(seat).autoplay))
        finish_step(room)


def recover(room: Room, connected: Container[str]) -> None:
    """Put a room right that was just loaded: who is here now, and clocks as they stood."""
    state = room.state
    paused_ms = state.paused_ms
    for seat, occupant in state.humans():
        if occupant.connected != (occupant.player in connected):
            room.emit(events.Presence(seat, not occupant.connected, occupant.autoplay))
    if paused_ms is None:
        # When the outage began is unknown, but not before the last step.
        prompts.extend(room, since_ms=state.at_ms)
    elif state.paused_ms is None:
        prompts.extend(room, since_ms=paused_ms)
    finish_step(room)


def leave(room: Room, seats: Iterable[Seat]) -> None:
    state = room.state
    policy, ends_match = state.options.on_leave, False
    for seat in seats:
        occupant, match = state.at(seat), state.match
        takes_part = match and state.match_players[seat] and (state.has_end or seat in match.seats)
        if not (match and takes_part):
            room.emit(events.PlayerLeft(seat))
            continue
        holds_seat = state.playing or state.has_end
        # One who has been knocked out has nothing left to forfeit.
        plays_on = holds_seat and (policy == "bot" or state.is_out(seat))
        forfeit = not (plays_on or occupant.bot) and (policy == "forfeit" or state.has_end)
        room.emit(events.PlayerLeft(seat, plays_on))
        if state.playing and plays_on:
            rounds.play_on_without(room, seat)
        elif state.playing:
            rounds.abandon(room, seat, forfeit)
        else:
            ends_match |= forfeit
    if ends_match:
        endings.end_match(room, endings.FORFEIT)
    finish_step(room)


def expire(room: Room) -> None:
    """Close a room that all have been away from. Staying away is no way out of a rated match."""
    state = room.state
    if state.match and state.pool and state.rates(state.pool.match):
        for seat, _ in state.humans():
            room.emit(events.PlayerLeft(seat))
        if state.playing:
            rounds.abandon(room, None, forfeit=True)
        else:
            endings.end_match(room, endings.FORFEIT)
        room.seal()
    room.close("expired")


def remove_player(room: Room, player: str) -> None:
    state = room.state
    seat = state.seat_of(player)
    if seat is not None and not state.closed:
        leave(room, [seat])
    elif state.seq == 0 and player == state.creator:
        # A room counts toward its maker's quota until its first step, so it is given one.
        room.emit(events.ReadyClock(None))
        room.reseated = True
        room.seal()


def forget(room: Room, aliases: Aliases) -> None:
    """Take deleted players' seats away, and put an alias wherever the state names one of them."""
    state = room.state
    for player in aliases:
        remove_player(room, player)
    kept = [seat for seat, at in enumerate(state.seats) if at and at.player in aliases]
    use_aliases(aliases, state)
    if not state.closed:
        # A bot plays on in these. Their new names take a step, as all else that members are told.
        for seat in kept:
            room.emit(events.Presence(seat, connected=False, autoplay=True))
        room.seal()


def set_ready(room: Room, seat: Seat, command: commands.Ready) -> None:
    """It is for the caller to seal the step, so that those who get ready together can share one."""
    state = room.state
    entropy = command.entropy.lower() if command.ready else ""
    if entropy and not _ENTROPY.fullmatch(entropy):
        raise Refused(Code.BAD_MESSAGE, "`entropy` is 64 hex digits. It may also be left out.")
    if state.playing or command.round not in (None, state.round + 1):
        return
    occupant = state.at(seat)
    if occupant.ready == command.ready and entropy in ("", occupant.entropy):
        return
    room.emit(events.PlayerReady(seat, command.ready))
    if entropy:
        room.emit(records.Entropy(seat, entropy))
    is_on_clock = state.match and state.next_round_seconds and state.start_deadline_ms
    # On that clock, only the last to get ready changes anything else.
    if not (is_on_clock and state.holding_up()):
        finish_step(room)


def sit_out(room: Room, seat: Seat, out: bool) -> None:
    """It counts from the next deal."""
    state = room.state
    if not state.may_sit_out:
        raise Refused(Code.FORBIDDEN, "At this table every seat plays every round. Stay, or leave.")
    if state.at(seat).sitting_out != out:
        room.emit(events.SittingOut(seat, out))
        finish_step(room)


def add_bot(room: Room, command: commands.AddBot) -> None:
    state = room.state
    level = command.level.lower() or DEFAULT_LEVEL
    if level not in state.game.levels:
        raise Refused(
            Code.BAD_OPTIONS, f"A bot's `level` is one of: {', '.join(state.game.levels)}."
        )
    # A resend finds its bot seated, perhaps in the round that the bot's coming started.
    if command.seat is not None and command.seat in _bot_seats(state):
        return
    _check_bot_command(state, command.seat)
    seat = free_seat(state, command.seat)
    room.emit(bot_joining(state, seat))
    room.emit(records.BotLevel(seat, level))
    finish_step(room)


def remove_bot(room: Room, player: str, command: commands.RemoveBot) -> None:
    state = room.state
    _check_bot_command(state, command.seat)
    bots = [seat for seat in _bot_seats(state) if command.seat in (None, seat)]
    if bots and state.match and state.has_end and state.match_players[bots[-1]]:
        raise Refused(Code.FORBIDDEN, "That bot plays this match. Wait for `match_over`.")
    # A free seat stops the ready clock, which the one that it runs for may do only once.
    if bots and player in state.awaited and player in state.ready_left_ms:
        raise Refused(Code.FORBIDDEN, "The others are waiting for you. Get ready, or leave.")
    leave(room, bots[-1:])


def has_said(state: RoomState, seat: Seat, command: commands.Chat) -> bool:
    return str(command.key) in state.at(seat).chat_keys


def chat(room: Room, seat: Seat, command: commands.Chat) -> None:
    if has_said(room.state, seat, command):
        return
    room.emit(events.Chat(seat, command.text))
    if key := str(command.key):
        room.emit(records.ChatKey(seat, key))
    room.seal()


def finish_step(room: Room) -> None:
    if not room.state.closed:
        _update_ready_clock(room)
    rounds.deal_and_seal(room)


def _update_ready_clock(room: Room) -> None:
    """It runs while a round could be dealt, and some of its people are ready and others not.

    Each person has `ready_seconds` in all between two rounds, however often the clock stops.
    """
    state = room.state
    whole_ms = in_ms(state.options.ready_seconds)
    waits = not (state.playing or (state.match and state.next_round_seconds))
    seats = state.seats_to_deal() if whole_ms and waits else ()
    late = [seat for seat in seats if not state.at(seat).can_start]
    runs = late and len(late) < sum(state.at(seat).human for seat in seats)
    if state.ready_deadline_ms is not None and not (runs and state.awaited):
        room.emit(events.ReadyClock(None))
    if runs and state.ready_deadline_ms is None:
        left_ms = max(state.ready_left_ms.get(state.at(seat).player, whole_ms) for seat in late)
        room.emit(events.ReadyClock(room.now_ms + left_ms))


def _bot_seats(state: RoomState) -> list[Seat]:
    return [seat for seat, occupant in enumerate(state.seats) if occupant and occupant.bot]


def _check_bot_command(state: RoomState, seat: Seat | None) -> None:
    check_seat_number(state, seat)
    if state.reserved:
        message = "Who sits at a reserved table is for the one who reserved it to say."
        raise Refused(Code.FORBIDDEN, message, reason="reserved")
    if state.playing:
        raise Refused(Code.FORBIDDEN, "Bots come and go between rounds. Wait for `round_over`.")
