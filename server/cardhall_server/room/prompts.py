"""Opening, closing and extending prompts. Whatever does so also says who is waited for."""

import math

from msgspec.structs import replace

from cardhall_engine.messages import ObjectNow, Prompt, Seat
from cardhall_protocol.events import ReadyClock, WaitingFor
from cardhall_server.room.room import Room


def in_ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def ask(room: Room, wanted: list[Prompt], moved: Seat | None = None) -> None:
    """Make the open prompts those that the game wants, now that seat `moved` has answered."""
    state = room.state
    asked = state.prompts
    seats: tuple[Seat, ...] = ()
    for prompt in wanted:
        seats += prompt.to
        new: tuple[Seat, ...] = ()
        compared = None
        for seat in prompt.to:
            old = asked.get(seat)
            if old is None or seat == moved or type(old) is not type(prompt):
                new += (seat,)
            elif old is not compared and _differs(prompt, old):
                left_ms = old.deadline_ms and max(old.deadline_ms - room.now_ms, 1)
                _open(room, prompt, (seat,), old.prompt, left_ms)
            else:
                compared = old
        if new:
            objecting, options = isinstance(prompt, ObjectNow), state.options
            seconds = options.object_seconds if objecting else options.turn_seconds
            _open(room, prompt, new, state.seq + 1, in_ms(seconds) or None)
    _announce(room, seats)


def extend(room: Room, since_ms: int) -> None:
    """Give every clock back the time that has passed since `since_ms`."""
    state = room.state
    if state.ready_deadline_ms is not None:
        room.emit(ReadyClock(state.ready_deadline_ms + room.now_ms - since_ms))
    timed = [(seat, p, p.deadline_ms) for seat, p in state.prompts.items() if p.deadline_ms]
    for seat, prompt, deadline_ms in timed:
        _open(room, prompt, (seat,), prompt.prompt, max(deadline_ms - since_ms, 1))
    if timed:
        _announce(room, tuple(state.prompts))


def _differs(prompt: Prompt, old: Prompt) -> bool:
    """A seat that still waits keeps its number and its clock, but must not keep a stale default."""
    return old != replace(
        prompt, to=old.to, prompt=old.prompt, deadline_ms=old.deadline_ms, timeout_ms=old.timeout_ms
    )


def _open(
    room: Room, prompt: Prompt, to: tuple[Seat, ...], number: int, timeout_ms: int | None
) -> None:
    deadline_ms = None if timeout_ms is None else room.now_ms + timeout_ms
    opened = replace(prompt, to=to, prompt=number, deadline_ms=deadline_ms, timeout_ms=timeout_ms)
    room.state.open_prompt(opened, room.now_ms)
    room.draft.append(opened)


def _announce(room: Room, seats: tuple[Seat, ...]) -> None:
    asked, first_ms = room.state.prompts, None
    for seat in seats:
        deadline_ms = asked[seat].deadline_ms
        if first_ms is None or (deadline_ms is not None and deadline_ms < first_ms):
            first_ms = deadline_ms
    waiting = WaitingFor(seats, first_ms)
    room.state.wait_for(waiting)
    room.draft.append(waiting)
