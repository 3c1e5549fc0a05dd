"""Giving out a dealt hand a few cards at a time, for router ends that draw it so."""

from cardhall_engine.cards import Cards
from cardhall_engine.messages import Seat
from cardhall_server.room.records import Drawn
from cardhall_server.room.room import Room


def draw(room: Room, seat: Seat, count: int, key: str) -> Cards:
    """The next of the seat's dealt cards. The step that notes it shows its members nothing."""
    state = room.state
    occupant, pool = state.at(seat), state.pool
    if pool is None or pool.players[seat] != occupant.player:
        return ()
    dealt, drawn = pool.deal.hands[seat], occupant.drawn
    if drawn is None or drawn.key != key:
        start = drawn.stop if drawn else 0
        drawn = Drawn(seat, start, min(start + count, len(dealt)), key)
        if drawn.stop > start:
            room.emit(drawn)
            room.seal()
    return dealt[drawn.start : drawn.stop]
