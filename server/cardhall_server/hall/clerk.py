"""Runs a room's errands, and keeps the players who call over HTTP connected."""

import asyncio
from collections.abc import Callable

from cardhall_engine.cards import Cards
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.hall.client import Client
from cardhall_server.hall.codes import no_such_room
from cardhall_server.hall.errands import Call, Close, Deed, Draw, Errand, Remove, Report
from cardhall_server.hall.outbox import Asker
from cardhall_server.hall.runner import Runner
from cardhall_server.room import copies, draws, moves, rounds, seating
from cardhall_server.room.records import Round


class Clerk:
    __slots__ = ("_calling_seconds", "_fell_silent", "_node", "_runner", "calling")

    def __init__(
        self, runner: Runner, node: str, calling_seconds: float, fell_silent: Callable[[str], None]
    ) -> None:
        self.calling: dict[str, asyncio.TimerHandle] = {}
        self._runner = runner
        self._node = node
        self._calling_seconds = calling_seconds
        self._fell_silent = fell_silent

    def run(self, asker: Asker, errand: Errand) -> None:
        room = self._runner.room
        state, viewer = room.state, None
        move_seq = 0
        drawn: Cards = ()
        match errand:
            case Call():
                viewer = asker.client.player
                move_seq, drawn = self._take_call(asker.client, errand.deed)
            case Remove():
                self._unseat(errand.player)
            case Close():
                room.close("closed")
        pool = state.pool if state.playing else None
        report = Report(
            id=asker.id,
            snapshot=copies.snapshot_for(viewer, state),
            owner=self._node,
            participants=state.participants,
            reserved=state.reserved,
            ref=state.ref,
            unfinished=Round(pool, state.pool_seq, state.seq) if pool else None,
            move_seq=move_seq,
            drawn=drawn,
        )
        self._runner.reply(asker, report)

    def _take_call(self, client: Client, deed: Deed | None) -> tuple[int, Cards]:
        room = self._runner.room
        state = room.state
        seat = state.seat_of(client.player)
        match deed:
            case commands.Leave():
                self._unseat(client.player)
            case commands.Join():
                if deed.game:
                    seating.check_match(state, client.player)
                self._hear(client, ready=deed.ready, keeps_autoplay=False)
            case None:
                if seat is not None and not state.closed:
                    self._hear(client)
            case _ if seat is None:
                raise Refused(Code.NOT_SEATED, f"You have no seat in {state.code}. Join first.")
            case commands.Move() if state.closed:
                return moves.earlier_step(state, seat, deed), ()
            case commands.Move():
                self._hear(client)
                return moves.move(room, seat, deed) or state.seq, ()
            case commands.Ready():
                self._hear(client)
                seating.set_ready(room, seat, deed)
            case Draw():
                self._hear(client)
                return 0, draws.draw(room, seat, deed.count, deed.key)
        return 0, ()

    def _hear(self, client: Client, ready: bool = False, keeps_autoplay: bool = True) -> None:
        room, player = self._runner.room, client.player
        if room.state.closed:
            raise no_such_room(room.state.code)
        seating.sit(room, player, client.name, ready, keeps_autoplay)
        rounds.start_if_ready(room)
        room.seal()
        if timer := self.calling.get(player):
            timer.cancel()
        loop = asyncio.get_running_loop()
        self.calling[player] = loop.call_later(self._calling_seconds, self._give_up_on, player)

    def _give_up_on(self, player: str) -> None:
        del self.calling[player]
        self._fell_silent(player)

    def _unseat(self, player: str) -> None:
        room = self._runner.room
        seat = room.state.seat_of(player)
        if seat is not None and not room.state.closed:
            seating.leave(room, [seat])
