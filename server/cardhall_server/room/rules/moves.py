"""A player's move: is it a resend, is it late, is it legal?"""

from contextlib import suppress

from msgspec import ValidationError

from cardhall_engine.errors import IllegalMove
from cardhall_engine.messages import Prompt, Seat, tag_of
from cardhall_engine.parsing import read_move
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import Presence
from cardhall_server.room.faults import RUNAWAY
from cardhall_server.room.records import Answered
from cardhall_server.room.room import Room
from cardhall_server.room.rules import prompts, rounds
from cardhall_server.room.state import RoomState
from cardhall_server.telemetry.logs import log_fault


def move(room: Room, seat: Seat, command: commands.Move) -> int | None:
    """Play the move. If it was played before, give the `seq` of that step instead.

    Any move ends autoplay, so even a refusal may leave a step.
    """
    state = room.state
    if room.has_bots and state.at(seat).autoplay and not state.closed:
        room.emit(Presence(seat, connected=True, autoplay=False))
    prompt, table = state.prompts.get(seat), state.table
    if room.has_offers:
        prompt = _prompt_or_offer(state, seat, command)
    if prompt is None or table is None or prompt.prompt != command.prompt:
        room.seal()
        return earlier_step(state, seat, command)
    answer = None
    try:
        answer = read_move(room.game, command.move)
        events = table.decide(seat, answer)
        # After the game has spoken, as its own refusal is the more helpful.
        if tag_of(type(answer)) not in prompt.moves:
            raise IllegalMove("wrong_move", f"This prompt takes {' or '.join(prompt.moves)}.")
    except Exception as error:
        if answer is not None and isinstance(error, RUNAWAY):
            raise
        room.seal()
        raise _refusal_for(error, state) from None
    answered = Answered(seat, command.prompt, answer.fingerprint())
    state.note_answer(answered)
    room.draft.append(answered)
    prompts.close(room, seat, prompt, answer)
    rounds.play(room, events)
    room.seal(is_move=True)
    return None


def earlier_step(state: RoomState, seat: Seat, command: commands.Move) -> int:
    """The `seq` of the step that already holds this move. Refuses it as stale if none does."""
    if _is_resend(state, seat, command):
        return state.at(seat).answered_seq
    prompt = state.prompts.get(seat)
    advice = f"Answer prompt {prompt.prompt}." if prompt else "Wait for your next prompt."
    raise Refused(Code.STALE_PROMPT, f"Prompt {command.prompt} is not open for you. {advice}")


def _is_resend(state: RoomState, seat: Seat, command: commands.Move) -> bool:
    answered = state.at(seat).answered
    if answered and answered.prompt == command.prompt:
        with suppress(Exception):  # what can't be read is not the same move
            return read_move(state.game, command.move).fingerprint() == answered.fingerprint
    return False


def _prompt_or_offer(state: RoomState, seat: Seat, command: commands.Move) -> Prompt | None:
    """A seat may have both, and under one number. The kind of move then says which is meant."""
    prompt, offer = state.prompts.get(seat), state.offers.get(seat)
    if _is_resend(state, seat, command):
        return None
    if offer is None or offer.prompt != command.prompt:
        return prompt
    if prompt is None or prompt.prompt != command.prompt:
        return offer
    t = str(command.move.get("t")).strip().lower()
    return offer if t in offer.moves and t not in prompt.moves else prompt


def _refusal_for(error: Exception, state: RoomState) -> Refused:
    if isinstance(error, IllegalMove):
        return Refused(Code.ILLEGAL_MOVE, str(error), error.reason)
    if isinstance(error, ValidationError):
        return Refused(Code.BAD_MESSAGE, f"In `move`: {error}.")
    # Deciding changes nothing, so the round can go on with another move.
    log_fault("judging_failed", error, room=state.code, game=state.game_name)
    message = "The game's code failed on this move. Nothing has changed; try another."
    return Refused(Code.SERVER_ERROR, message)
