"""Opening, closing and extending prompts. Whatever does so also says who is waited for."""

from msgspec.structs import replace

from cardhall_engine.messages import ObjectNow, Prompt, Seat
from cardhall_protocol.events import ReadyClock, WaitingFor
from cardhall_server.room.room import Room


def ask(room: Room, wanted: list[Prompt]) -> None:
    """Make the open prompts those that the game wants."""
    state = room.state
    seats: tuple[Seat, ...] = ()
    for prompt in wanted:
        seats += prompt.to
        if new := _update(room, prompt) if state.prompts else tuple(prompt.to):
            timeout_ms = room.object_ms if isinstance(prompt, ObjectNow) else room.turn_ms
            _open(room, prompt, new, state.seq + 1, timeout_ms)
    if not (seats and room.all_seats.issuperset(seats)):
        raise ValueError("a round with no result must prompt seats of its table")
    _announce(room, seats)


def close_all(room: Room) -> None:
    _announce(room, ())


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


def _update(room: Room, prompt: Prompt) -> tuple[Seat, ...]:
    """Gives those of the prompt's seats that have no prompt of its kind open.

    A seat that has one keeps its number and its clock, but must not keep a stale default.
    """
    new: tuple[Seat, ...] = ()
    unchanged = None
    for seat in prompt.to:
        old = room.state.prompts.get(seat)
        if old is None or type(old) is not type(prompt):
            new += (seat,)
        elif old is unchanged:
            continue
        elif old == replace(
            prompt,
            to=old.to,
            prompt=old.prompt,
            deadline_ms=old.deadline_ms,
            timeout_ms=old.timeout_ms,
        ):
            unchanged = old
        else:
            left_ms = old.deadline_ms and max(old.deadline_ms - room.now_ms, 1)
            _open(room, prompt, (seat,), old.prompt, left_ms)
    return new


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
