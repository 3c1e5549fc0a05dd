"""Chat, of which a resend is said only once."""

from cardhall_engine.messages import Seat
from cardhall_protocol import commands, events
from cardhall_server.room import records
from cardhall_server.room.room import Room
from cardhall_server.room.state import RoomState


def has_said(state: RoomState, seat: Seat, command: commands.Chat) -> bool:
    return str(command.key) in state.seats.at(seat).chat_keys


def say(room: Room, seat: Seat, command: commands.Chat) -> None:
    if has_said(room.state, seat, command):
        return
    room.emit(events.Chat(seat, command.text))
    if key := str(command.key):
        room.emit(records.ChatKey(seat, key))
    room.seal()
