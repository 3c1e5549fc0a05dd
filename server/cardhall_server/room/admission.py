"""Who is kept out of a room: the kicked from its seats, and strangers from a closed table."""

from cardhall_protocol.errors import Code, Refused
from cardhall_server.room.state import RoomState

KICKED = "kicked"


def check_not_kicked(state: RoomState, player: str) -> None:
    if player in state.kicked:
        raise Refused(Code.FORBIDDEN, f"The maker of {state.code} has kicked you from it.", KICKED)


def check_may_watch(state: RoomState, player: str) -> None:
    if not (state.watch or (player and player in state.reserved)):
        raise Refused(Code.FORBIDDEN, f"Only its own players may watch {state.code}.", "reserved")
