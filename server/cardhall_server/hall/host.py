"""A room's host: takes its sockets' commands, and knows which socket speaks for which seat."""

from functools import partial
from typing import Protocol

from cardhall_engine.words import Seat
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Ok
from cardhall_server.hall.audience import Arrival, Mark, Member
from cardhall_server.hall.client import Client
from cardhall_server.hall.codes import no_such_room
from cardhall_server.hall.commits import Commits
from cardhall_server.hall.outbox import Asker
from cardhall_server.hall.runner import Runner
from cardhall_server.room import copies, moves, rounds, seating
from cardhall_server.room.room import Room
from cardhall_server.world import World

Command = commands.Join | commands.RoomCommand


class Management(Protocol):
    def reseated(self, host: "Host") -> None:
        """Someone has sat down or got up."""

    def reload(self, host: "Host") -> None: ...

    def forget(self, host: "Host") -> None: ...


class Host:
    """`_holders` and `_watchers` run ahead with the room; the audience follows the commits."""

    def __init__(self, world: World, commits: Commits, hall: Management, room: Room) -> None:
        self.code = room.state.code
        self.runner = Runner(world, commits, room, self)
        self._settings = world.settings
        self._hall = hall
        self._holders: dict[str, Client] = {}
        self._watchers: set[Client] = set()
        self._seats: list[object] = []

    def obey(self, client: Client, command: Command) -> None:
        asker = Asker(client, command.id)
        self.runner.act(partial(self._obey, asker, command), asker)

    def drop(self, client: Client) -> None:
        """The socket has gone. That is not leaving: the seat is kept."""
        self.runner.audience.members.pop(client, None)
        self._watchers.discard(client)
        if self._holders.get(client.player) is client:
            del self._holders[client.player]
            self.runner.act(partial(self._disconnect, client.player))

    def recover(self) -> None:
        """Go on with a room that was just loaded, and bring its members into line with it."""
        members = self.runner.audience.members
        self._holders = {client.player: client for client, m in members.items() if m.seated}
        self._watchers = {client for client, m in members.items() if not m.seated}
        self.runner.act(self._recover)
        self.runner.set_timer()

    def shut(self, why: str | None) -> None:
        self.runner.stop()
        self.runner.audience.dismiss_all(why)
        self._hall.forget(self)

    def changed(self) -> None:
        runner = self.runner
        state = runner.state
        seats: list[object] = [at and (at.player, at.left) for at in state.seats]
        if seats != self._seats:
            self._seats = seats
            for player in self._holders.keys() - set(state.players()):
                del self._holders[player]
                runner.afterwards(partial(runner.audience.dismiss_seat, player, "removed"))
            self._hall.reseated(self)
        if state.closed:
            runner.afterwards(self._retire)

    def lost_track(self, fenced: bool) -> None:
        if fenced:
            self.shut("moved")
        else:
            self._hall.reload(self)

    def _obey(self, asker: Asker, command: Command) -> None:
        runner = self.runner
        room = runner.room
        match command:
            case commands.Move() if room.state.closed:
                # The move that ended the last round may yet be resent.
                seat = room.state.seat_of(asker.client.player)
                if seat is None:
                    raise no_such_room(self.code)
                return self._say_duplicate(asker, moves.earlier_step(room.state, seat, command))
            case commands.Move():
                seq = moves.move(room, self._seat(asker.client), command)
                if seq is not None:
                    return self._say_duplicate(asker, seq)
            case commands.Join():
                return self._join(asker, command)
            case commands.Leave():
                return self._leave(asker)
            case commands.Ready():
                seating.set_ready(room, self._seat(asker.client), command)
            case commands.Chat():
                self._check_chat(command.text)
                seating.chat(room, self._seat(asker.client), command)
            case commands.AddBot():
                self._seat(asker.client)
                seating.add_bot(room, command)
            case commands.RemoveBot():
                self._seat(asker.client)
                seating.remove_bot(room, command)
        if not runner.publish(asker):
            runner.reply(asker, Ok(id=asker.id))
        return None

    def _seat(self, client: Client) -> Seat:
        state = self.runner.state
        if state.closed:
            raise no_such_room(self.code)
        seat = state.seat_of(client.player)
        if seat is None or self._holders.get(client.player) is not client:
            message = f"This socket has no seat in {self.code}. Join the room first."
            raise Refused(Code.NOT_SEATED, message)
        return seat

    def _say_duplicate(self, asker: Asker, seq: int) -> None:
        self.runner.reply(asker, Ok(id=asker.id, duplicate=True, seq=seq))

    def _check_chat(self, text: str) -> None:
        if not 1 <= len(text) <= self._settings.chat_length:
            message = f"A chat's `text` has 1 to {self._settings.chat_length} characters."
            raise Refused(Code.BAD_MESSAGE, message)

    def _join(self, asker: Asker, join: commands.Join) -> None:
        client, room = asker.client, self.runner.room
        player, state = client.player, room.state
        holds = self._holders.get(player) is client
        viewer = None if join.watch and not holds else player
        since = None if join.since is None else Mark(join.since, join.epoch)
        sits = viewer is not None and (since is None or state.seat_of(player) is not None)
        if state.closed:
            if since is None:
                raise no_such_room(self.code)
        elif sits:
            seating.sit(room, player, client.name, join.ready)
            self._holders[player] = client
            self._watchers.discard(client)
        else:
            self._admit_watcher(client)
        self._greet(asker, Member(viewer, sits, state.seq, state.epoch), since)
        # A step of its own, after the snapshot, so that the last to come gets `round_start` too.
        rounds.start_if_ready(room)
        room.seal()

    def _admit_watcher(self, client: Client) -> None:
        most = self._settings.spectators
        if len(self._watchers - {client}) >= most and not self._settings.dev:
            raise Refused(Code.ROOM_FULL, f"{self.code} has its {most} spectators. Try later.")
        self._watchers.add(client)

    def _greet(self, asker: Asker, member: Member, since: Mark | None, reply: bool = True) -> None:
        runner, client = self.runner, asker.client
        snapshot = copies.snapshot_for(member.viewer, runner.state, asker.id)
        resumed = client.form.encode(copies.resumed(snapshot)) if since and reply else None
        arrival = Arrival(client, member, since, resumed, client.form.encode(snapshot))
        admit = partial(self._admit, client, member, closed=runner.state.closed)
        runner.afterwards(partial(runner.audience.greet, arrival, admit), asker if reply else None)

    def _admit(self, client: Client, member: Member, closed: bool) -> None:
        audience = self.runner.audience
        if closed:
            return
        if member.seated:
            audience.dismiss_seat(client.player, "replaced", but=client)
        if client.closed:
            self.drop(client)
        else:
            audience.members[client] = member
            client.entered(self)

    def _leave(self, asker: Asker) -> None:
        runner, client = self.runner, asker.client
        seat = runner.state.seat_of(client.player)
        holds = self._holders.get(client.player) is client
        # Leaving needs no join, but a socket that only watches or was just replaced has no say.
        speaks = holds or not (client in self._watchers or client in runner.audience.members)
        self._watchers.discard(client)
        if holds:
            del self._holders[client.player]
        if seat is not None and speaks and not runner.state.closed:
            seating.leave(runner.room, [seat])
        runner.afterwards(partial(runner.audience.dismiss, client))
        runner.reply(asker, Ok(id=asker.id))

    def _disconnect(self, player: str) -> None:
        state = self.runner.state
        seat = state.seat_of(player)
        if seat is not None and not state.closed:
            seating.disconnect(self.runner.room, seat)

    def _recover(self) -> None:
        runner = self.runner
        state = runner.state
        for client, was in list(runner.audience.members.items()):
            if (was.seq, was.epoch) != (state.seq, state.epoch):
                member = Member(was.viewer, was.seated, state.seq, state.epoch)
                self._greet(Asker(client, None), member, Mark(was.seq, was.epoch), reply=False)
        self._seats = []
        self.changed()
        if not state.closed:
            seating.recover(runner.room, self._holders)

    def _retire(self) -> None:
        """The room is closed, and everyone has heard. What is left in the outbox still goes out."""
        self.runner.cancel_timer()
        self.runner.audience.dismiss_all(None)
        self._hall.forget(self)
