"""A finished match, as it waits in the store for the database. It is part of the stored format."""

from msgspec import Struct
from msgspec.structs import replace

from cardhall_engine.messages import Seat
from cardhall_protocol.events import MatchOver
from cardhall_protocol.players import RatingChange
from cardhall_server.room.state import RoomState


class FinishedMatch(Struct, kw_only=True):
    """All that the database needs of a match but its rounds. `names` go by seat.

    A code may be used again, so a room is known by its code together with `opened_ms`.
    `over.left` has only those who gave the match up, and not those who left once they were out.
    """

    over: MatchOver
    room: str
    opened_ms: int
    game: str
    private: bool
    names: tuple[str, ...]
    teams: tuple[tuple[Seat, ...], ...]
    parties: tuple[tuple[Seat, ...], ...] = ()
    rated: bool
    started_ms: int
    ended_ms: int
    # By seat. The database fills it in when it rates the match.
    ratings: dict[Seat, RatingChange] = {}


def finished_match(state: RoomState, over: MatchOver, at_ms: int) -> FinishedMatch:
    # A match that was forfeited before any deal knows only the names of those who came.
    names = state.match.names or {at.player: at.name for at in state.seats.occupants if at}
    gave_up = tuple(seat for seat in over.left if seat not in state.match.left_when_out)
    return FinishedMatch(
        over=replace(over, secrets=(), left=gave_up),
        room=state.code,
        opened_ms=state.opened_ms,
        game=state.game_name,
        private=state.private,
        names=tuple(names.get(player, player) for player in over.players),
        teams=state.game.match.teams(state.options),
        parties=state.parties,
        # With no winner and no leaver, nothing was decided.
        rated=state.rates(over.match) and bool(over.winners or gave_up),
        started_ms=state.match.started_ms if state.round.pool else at_ms,
        ended_ms=at_ms,
    )
