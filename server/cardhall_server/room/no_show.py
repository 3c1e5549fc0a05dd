"""The rule for a table that matchmaking made, while it waits for its players to come."""

from cardhall_protocol.events import PlayerReady
from cardhall_server.room import rounds
from cardhall_server.room.room import Room
from cardhall_server.room.state import RoomState

WAIT_MS = 20_000


def is_waiting(state: RoomState) -> bool:
    """A table that a studio reserved is private, and waits as long as any other."""
    return state.pool is None and bool(state.reserved) and not (state.private or state.closed)


def stop_waiting(room: Room) -> None:
    """Deal if all have come, ready or not. Otherwise close the table."""
    state = room.state
    if set(state.connected()).issuperset(filter(None, state.reserved)):
        for seat in state.holding_up():
            room.emit(PlayerReady(seat, ready=True))
        rounds.deal_and_seal(room)
    if is_waiting(state):
        room.close("no_show")
