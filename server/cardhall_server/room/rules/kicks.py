"""The rule by which the maker of a private table takes a player's seat away."""

from cardhall_protocol.commands import Kick
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import PlayerLeft
from cardhall_server.room.codes import no_such_room
from cardhall_server.room.room import Room
from cardhall_server.room.rules import readiness
from cardhall_server.room.rules.joining import check_seat_number
from cardhall_server.room.state import RoomState


def kicks_between(state: RoomState, player: str) -> str | None:
    """When this player may kick, if ever. A match with no end would never give the chance."""
    if not (state.private and player == state.creator):
        return None
    return "matches" if state.has_end else "rounds"


def kick(room: Room, maker: str, command: Kick) -> None:
    state = room.state
    if state.closed:
        raise no_such_room(state.code)
    if not kicks_between(state, maker):
        raise Refused(Code.FORBIDDEN, "Only the maker of a private table may kick.", "not_maker")
    check_seat_number(state, command.seat)
    occupant = state.seats.occupants[command.seat]
    if occupant is None or command.player not in ("", occupant.player):
        return  # as when it is sent again
    if occupant.bot or occupant.player == maker:
        advice = "is a bot's. Use `remove_bot`." if occupant.bot else "is your own. Use `leave`."
        raise Refused(Code.FORBIDDEN, f"Seat {command.seat} {advice}")
    if state.round.playing or state.seats_are_held:
        end = "match_over" if state.has_end else "round_over"
        raise Refused(Code.FORBIDDEN, f"Nobody is kicked in play. Wait for `{end}`.", "in_play")
    room.emit(PlayerLeft(command.seat, kicked=True))
    readiness.finish_step(room)
