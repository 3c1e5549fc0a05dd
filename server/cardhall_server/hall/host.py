"""A room's host: takes its sockets' commands, and knows which socket speaks for which seat."""

import asyncio
from functools import partial
from typing import NamedTuple, Protocol
from weakref import WeakSet

from cardhall_engine.messages import Seat
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.messages import Ok
from cardhall_server.hall.audience import Arrival, Mark
from cardhall_server.hall.clerk import Clerk
from cardhall_server.hall.client import Client, Command, Member, Rejoin, replaced
from cardhall_server.hall.codes import no_such_room
from cardhall_server.hall.commits import Commits
from cardhall_server.hall.errands import Errand
from cardhall_server.hall.outbox import Asker
from cardhall_server.hall.runner import Runner
from cardhall_server.lease import Lease
from cardhall_server.room import copies, moves, rounds, seating
from cardhall_server.room.room import Room
from cardhall_server.store.base import Listing
from cardhall_server.world import World

_HANDOVER_SECONDS = 2


class Management(Protocol):
    def load_soon(self, code: str) -> None: ...

    def forget(self, host: "Host") -> None: ...


class Holder(NamedTuple):
    """The socket that speaks for a seat."""

    client: Client
    joined_ms: int


class Host:
    """`_holders` and `_watchers` run ahead with the room; the audience follows the commits."""

    def __init__(
        self, world: World, lease: Lease, commits: Commits, hall: Management, room: Room
    ) -> None:
        self.code = room.state.code
        self.runner = Runner(world, lease, commits, room, self)
        self._clerk = Clerk(self.runner, lease.node, world.settings.calling_seconds, self._miss)
        self._settings = world.settings
        self._lease = lease
        self._hall = hall
        self._holders: dict[str, Holder] = {}
        self._watchers: set[Client] = set()
        # Sockets that have lost their seat to a newer one, but may not have been told yet.
        self._displaced: WeakSet[Client] | None = None

    def obey(self, client: Client, command: Command) -> None:
        asker = Asker(client, command.id)
        self.runner.act(partial(self._obey, asker, command), asker)

    def drop(self, client: Client) -> None:
        self.runner.audience.members.pop(client, None)
        self._watchers.discard(client)
        if self._holds(client):
            del self._holders[client.player]
            self._miss(client.player)

    def recover(self, listed: Listing | None) -> None:
        """Go on with a room that was just loaded, and bring its members into line with it."""
        members = self.runner.audience.members.items()
        self._holders = {c.player: Holder(c, m.joined_ms) for c, m in members if m.seated}
        self._watchers = {client for client, member in members if not member.seated}
        self._displaced = None
        self.runner.listed = listed
        self.runner.act(self._recover)
        self.runner.set_timer()

    def shut(self, moved: bool) -> None:
        """Another node has the room now, or else the store has lost it."""
        self._hall.forget(self)
        audience = self.runner.audience
        while moved and audience.members:
            client, member = audience.members.popitem()
            client.moved(self.code, member)
        audience.dismiss_all("removed")

    def reseated(self) -> None:
        runner = self.runner
        players = runner.state.players()
        for player in [player for player in self._holders if player not in players]:
            del self._holders[player]
            runner.afterwards(partial(runner.audience.dismiss_seat, player, "removed"))
        if runner.state.closed:
            runner.afterwards(self._retire)

    def lost_track(self) -> None:
        self._hall.load_soon(self.code)

    def _holds(self, client: Client) -> bool:
        holder = self._holders.get(client.player)
        return holder is not None and holder.client is client

    def _obey(self, asker: Asker, command: Command) -> None:
        runner = self.runner
        room = runner.room
        match command:
            case commands.Move() if not room.state.closed:
                seq = moves.move(room, self._seat(asker.client), command)
                if seq is not None:
                    return self._say_duplicate(asker, seq)
            case commands.Move():
                # The move that ended the last round may yet be resent.
                seat = room.state.seat_of(asker.client.player)
                if seat is None:
                    raise no_such_room(self.code)
                return self._say_duplicate(asker, moves.earlier_step(room.state, seat, command))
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
            case _ if isinstance(command, Errand):
                return self._clerk.run(asker, command)
        if not runner.publish(asker):
            runner.reply(asker, Ok(id=asker.id))
        return None

    def _seat(self, client: Client) -> Seat:
        room = self.runner.room
        if room.state.closed:
            raise no_such_room(self.code)
        if client.player not in room.players or not self._holds(client):
            message = f"This socket has no seat in {self.code}. Join the room first."
            raise Refused(Code.NOT_SEATED, message)
        return room.players.index(client.player)

    def _say_duplicate(self, asker: Asker, seq: int) -> None:
        self.runner.reply(asker, Ok(id=asker.id, duplicate=True, seq=seq))

    def _check_chat(self, text: str) -> None:
        if not 1 <= len(text) <= self._settings.chat_length:
            message = f"A chat's `text` has 1 to {self._settings.chat_length} characters."
            raise Refused(Code.BAD_MESSAGE, message)

    def _join(self, asker: Asker, join: commands.Join) -> None:
        client, room = asker.client, self.runner.room
        player, state = client.player, room.state
        holds = self._holds(client)
        viewer = None if join.watch and not holds else player
        since = None if join.since is None else Mark(join.since, join.epoch)
        sits = viewer is not None and (since is None or state.seat_of(player) is not None)
        joined_ms = join.joined_ms if isinstance(join, Rejoin) else room.now_ms
        if join.game:
            seating.check_match(state, player)
        if state.closed:
            if since is None:
                raise no_such_room(self.code)
        elif sits:
            self._take_seat(client, join, joined_ms)
        else:
            self._admit_watcher(client)
        self._greet(asker, Member(viewer, sits, joined_ms, state.seq, state.epoch), since)
        # A step of its own, after the snapshot, so that the last to come gets `round_start` too.
        rounds.start_if_ready(room)
        room.seal()

    def _take_seat(self, client: Client, join: commands.Join, joined_ms: int) -> None:
        holder, unasked = self._holders.get(client.player), isinstance(join, Rejoin)
        if client in (self._displaced or ()) or (
            unasked and holder and holder.joined_ms > joined_ms
        ):
            raise replaced()
        seating.sit(self.runner.room, client.player, client.name, join.ready, unasked)
        if holder and holder.client is not client:
            self._displaced = self._displaced or WeakSet()
            self._displaced.add(holder.client)
        self._holders[client.player] = Holder(client, joined_ms)
        self._watchers.discard(client)

    def _admit_watcher(self, client: Client) -> None:
        most = self._settings.spectators
        if len(self._watchers - {client}) >= most and not client.unlimited:
            raise Refused(Code.ROOM_FULL, f"{self.code} has its {most} spectators. Try later.")
        self._watchers.add(client)

    def _greet(self, asker: Asker, member: Member, since: Mark | None, reply: bool = True) -> None:
        runner, client = self.runner, asker.client
        snapshot = copies.snapshot_for(member.viewer, runner.state, asker.id)
        resumed = client.form.encode(copies.resumed(snapshot)) if since and reply else None
        asked_at = asyncio.get_running_loop().time()
        arrival = Arrival(client, member, since, asked_at, resumed, client.form.encode(snapshot))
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
            client.entered(self, member)

    def _leave(self, asker: Asker) -> None:
        runner, client = self.runner, asker.client
        seat = runner.state.seat_of(client.player)
        holds = self._holds(client)
        # Leaving needs no join, but a socket that only watches or was just replaced has no say.
        speaks = client not in self._watchers and client not in (self._displaced or ())
        self._watchers.discard(client)
        if holds:
            del self._holders[client.player]
        if seat is not None and speaks and not runner.state.closed:
            seating.leave(runner.room, [seat])
        runner.afterwards(partial(runner.audience.dismiss, client))
        runner.reply(asker, Ok(id=asker.id))

    def _miss(self, player: str) -> None:
        """The player is connected no more, unless in another way."""
        if player not in self._holders and player not in self._clerk.calling:
            self.runner.act(partial(self._disconnect, player))

    def _disconnect(self, player: str) -> None:
        state = self.runner.state
        seat = state.seat_of(player)
        if seat is not None and state.at(seat).connected and not state.closed:
            seating.disconnect(self.runner.room, seat)

    def _recover(self) -> None:
        runner = self.runner
        state = runner.state
        for client, was in list(runner.audience.members.items()):
            if (was.seq, was.epoch) != (state.seq, state.epoch):
                member = Member(was.viewer, was.seated, was.joined_ms, state.seq, state.epoch)
                self._greet(Asker(client, None), member, Mark(was.seq, was.epoch), reply=False)
        runner.note_seating()
        if state.closed:
            return
        present = {*self._holders, *self._clerk.calling}
        if not self._lease.leaving:
            seating.recover(runner.room, present)
            return
        # In a handover the sockets are on their way here, so nobody is said to have gone just yet.
        seating.recover(runner.room, {*present, *state.connected()})
        asyncio.get_running_loop().call_later(_HANDOVER_SECONDS, self._call_the_roll)

    def _call_the_roll(self) -> None:
        for player in self.runner.state.connected():
            self._miss(player)

    def _retire(self) -> None:
        """The room is closed, and everyone has heard. What is left in the outbox still goes out."""
        self.runner.cancel_timer()
        self.runner.audience.dismiss_all(None)
        self._hall.forget(self)
