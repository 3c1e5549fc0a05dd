"""A player's move: is it a resend, is it late, is it legal?"""

from contextlib import suppress

from msgspec import ValidationError

from cardhall_engine.errors import IllegalMove
from cardhall_engine.messages import Event, Move, Prompt, Seat
from cardhall_engine.parsing import read_move
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import Presence
from cardhall_server.room import rounds
from cardhall_server.room.records import Answered
from cardhall_server.room.room import Room
from cardhall_server.room.state import RoomState
from cardhall_server.telemetry.logs import log_fault


def move(room: Room, seat: Seat, command: commands.Move) -> int | None:
    """Play the move. If it was played before, give the `seq` of that step instead.

    Any move ends autoplay, so even a refusal may leave a step.
    """
    state = room.state
    if room.has_bots and state.at(seat).autoplay:
        room.emit(Presence(seat, connected=True, autoplay=False))
    try:
        prompt = state.prompts.get(seat)
        if prompt is None or prompt.prompt != command.prompt:
            seq = earlier_step(state, seat, command)
            room.seal()
            return seq
        answer, events = _judge(room, seat, prompt, command)
    except Refused:
        room.seal()
        raise
    answered = Answered(seat, command.prompt, answer.fingerprint())
    state.note_answer(answered)
    room.draft.append(answered)
    rounds.play(room, seat, events)
    room.seal()
    return None


def earlier_step(state: RoomState, seat: Seat, command: commands.Move) -> int:
    """The `seq` of the step that already holds this move. Refuses it as stale if none does."""
    occupant = state.at(seat)
    if occupant.answered and occupant.answered.prompt == command.prompt:
        with suppress(Exception):  # what can't be read is not the same move
            if read_move(state.game, command.move).fingerprint() == occupant.answered.fingerprint:
                return occupant.answered_seq
    prompt = state.prompts.get(seat)
    advice = f"Answer prompt {prompt.prompt}." if prompt else "Wait for your next prompt."
    raise Refused(Code.STALE_PROMPT, f"Prompt {command.prompt} is not open for you. {advice}")


def _judge(
    room: Room, seat: Seat, prompt: Prompt, command: commands.Move
) -> tuple[Move, list[Event]]:
    state = room.state
    assert state.table is not None
    try:
        answer = read_move(room.game, command.move)
        events, offered = state.table.decide(seat, answer), prompt.moves
        # After the game has spoken, as its own refusal is the more helpful.
        if answer.__struct_config__.tag not in offered:
            raise IllegalMove("wrong_move", f"This prompt takes {' or '.join(offered)}.")
        return answer, events
    except IllegalMove as refusal:
        raise Refused(Code.ILLEGAL_MOVE, str(refusal), refusal.reason) from None
    except ValidationError as error:
        raise Refused(Code.BAD_MESSAGE, f"In `move`: {error}.") from None
    except Exception as error:
        # Deciding changes nothing, so the round can go on with another move.
        log_fault("judging_failed", error, room=state.code, game=state.game_name)
        message = "The game's code failed on this move. Nothing has changed; try another."
        raise Refused(Code.SERVER_ERROR, message) from None
