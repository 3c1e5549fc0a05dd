"""From a `report` command to a report. The room is read from the store, and takes no part."""

from collections.abc import Container

from cardhall_protocol.commands import Report
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import Chat, PlayerJoined
from cardhall_server.database.database import Database
from cardhall_server.moderation.reports import OpenReport, ReportedLine, add_report
from cardhall_server.room import serialization
from cardhall_server.room.codes import read_code
from cardhall_server.room.rules.joining import check_seat_number
from cardhall_server.room.state import RoomState
from cardhall_server.room.text import read_chat
from cardhall_server.room.views import events_for
from cardhall_server.runtime.client import Client
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.subscribers import RESUMABLE_STEPS

_LONGEST_TEXT = 500
_MOST_LINES = 20
# So many of those are kept for the reported player, however much the others have said since.
_LINES_OF_THE_REPORTED = 10


def read_reason(text: str) -> str:
    """The text to store as the reason for a report, a ban or a mute. Raises `Refused`."""
    try:
        return read_chat(text, _LONGEST_TEXT)
    except Refused:
        message = f"A `reason` has 1 to {_LONGEST_TEXT} characters, and shows as something."
        raise Refused(Code.BAD_MESSAGE, message, "bad_reason") from None


async def file_report(
    context: NodeContext, database: Database, client: Client, joined: Container[str], asked: Report
) -> None:
    """`joined` has the codes of the rooms that the client is in, or lately was."""
    code, reason, journal = read_code(asked.room), read_reason(asked.reason), context.store.journal
    stored = await journal.peek(code)
    try:
        state = serialization.restore(*stored) if stored else None
    except serialization.MissingGame:
        raise Refused(Code.UNAVAILABLE, "This node doesn't have that room's game.") from None
    # One answer for both, or this would tell which codes are in use.
    if state is None or not (code in joined or client.player in state.seats.participants):
        raise Refused(Code.NOT_SEATED, f"You have not been in {code}. Join the room first.")
    check_seat_number(state, asked.seat)
    steps = await journal.read(code, max(state.seq - RESUMABLE_STEPS, 0) + 1, state.seq)
    past = _RecentPast(state, steps)
    seat, player = past.player_meant(asked.seat, asked.player)
    if player == client.player:
        raise Refused(Code.FORBIDDEN, f"Seat {seat} is your own. Name another `seat`.")
    now_ms = context.now_ms()
    report = OpenReport(
        id=f"{now_ms:012x}{context.random.randbytes(4).hex()}",
        at_ms=now_ms,
        room=code,
        game=state.game_name,
        round=state.round.number,
        seat=seat,
        player=player,
        name=past.name_of(player),
        reporter=client.player,
        reporter_name=client.name,
        reason=reason,
        chat=past.chat_around(player),
    )
    await database.write(add_report, report, state.opened_ms)


class _RecentPast:
    """Who sat where in a room's latest steps, and what they said."""

    def __init__(self, state: RoomState, steps: list[bytes]) -> None:
        self._state, self._names = state, dict(state.match.names)
        self._sat: list[tuple[int, str]] = []
        self._said: list[tuple[str, str, int]] = []
        for step in map(serialization.decode_step_without_game, steps):
            self._sat += enumerate(step.players)
            for event in events_for(None, step):
                match event:
                    case PlayerJoined(player=player, name=name):
                        self._names[player] = name
                    case Chat(seat=seat, text=text):
                        self._said.append((step.players[seat], text, step.at_ms))
        people = [(seat, at) for seat, at in enumerate(state.seats.occupants) if at and not at.bot]
        self._sat += [(seat, at.player) for seat, at in people]
        self._names |= {at.player: at.name for _, at in people}

    def player_meant(self, seat: int, named: str) -> tuple[int, str]:
        """The one who is named, or else who sat there last: leaving is no way out of a report."""
        occupant = self._state.seats.occupants[seat]
        if occupant and occupant.bot and named in ("", occupant.player):
            raise Refused(Code.FORBIDDEN, f"Seat {seat} is a bot's. Name a person's `seat`.")
        for at, player in reversed(self._sat):
            if player and (player == named if named else at == seat):
                return at, player
        if named and named in self._state.seats.participants:
            return seat, named
        missing = (
            "That `player` has not sat here" if named else f"Nobody has lately had seat {seat}"
        )
        raise Refused(Code.BAD_MESSAGE, f"{missing}.", "not_found")

    def name_of(self, player: str) -> str:
        return self._names.get(player, "")

    def chat_around(self, reported: str) -> list[ReportedLine]:
        own = [at for at, (player, _, _) in enumerate(self._said) if player == reported]
        own = own[-_LINES_OF_THE_REPORTED:]
        rest = [at for at in range(len(self._said)) if at not in own][len(own) - _MOST_LINES :]
        return [
            ReportedLine(player, self.name_of(player), text[:_LONGEST_TEXT], at_ms)
            for player, text, at_ms in (self._said[at] for at in sorted(own + rest))
        ]
