"""Which seat a newcomer gets, and what becomes of the totals."""

from cardhall_engine.messages import Seat
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import PlayerJoined
from cardhall_server.room.state import RoomState


def player_joining(state: RoomState, player: str, name: str) -> PlayerJoined:
    seat = _reserved_seat(state, player) if state.reserved else free_seat(state, player)
    return PlayerJoined(seat, player, name, False, _totals_with(state, seat, player))


def bot_joining(state: RoomState, seat: Seat) -> PlayerJoined:
    bot = f"bot-{seat}"
    return PlayerJoined(seat, bot, f"Bot {seat + 1}", True, _totals_with(state, seat, bot))


def free_seat(state: RoomState, player: str = "") -> Seat:
    """The player's seat of the last round, if that is free; or else the first."""
    free = [seat for seat, occupant in enumerate(state.seats) if occupant is None]
    if not free:
        message = f"Every seat of {state.code} is taken. Join with `watch: true` to look on."
        raise Refused(Code.ROOM_FULL, message)
    last = state.last_round
    return next((seat for seat in free if last and last.players[seat] == player), free[0])


def _reserved_seat(state: RoomState, player: str) -> Seat:
    if player not in state.reserved:
        message = f"{state.code} is reserved for others. Join with `watch: true` to look on."
        raise Refused(Code.FORBIDDEN, message, reason="reserved")
    seat = state.reserved.index(player)
    if state.seats[seat] is not None:
        raise Refused(Code.ROOM_FULL, "A bot is playing out the round that you left. Join after.")
    return seat


def _totals_with(state: RoomState, seat: Seat, player: str) -> tuple[int, ...] | None:
    """The standings hold whenever all who sit here are in them."""
    totals, last = state.standings, state.last_round
    if last and not totals:  # as in a checkpoint of the first release
        totals = dict(zip(last.players, last.totals, strict=True))
    players = [occupant.player if occupant else "" for occupant in state.seats]
    players[seat] = player
    if all(each in totals for each in players if each):
        return tuple(totals.get(each, 0) for each in players)
    return None
