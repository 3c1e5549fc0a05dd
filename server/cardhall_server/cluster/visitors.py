"""The owner's end of a stay: a stand-in, in the room, for a socket on another node."""

from collections.abc import Callable
from functools import partial

from msgspec import msgpack

from cardhall_protocol import commands
from cardhall_protocol.codec import JSON, MSGPACK, read_command
from cardhall_protocol.errors import Refused
from cardhall_server.cluster import letters
from cardhall_server.cluster.post import Post
from cardhall_server.hall.client import Door, Member, Rejoin
from cardhall_server.hall.errands import Errand
from cardhall_server.hall.hall import Hall

_read_errand = msgpack.Decoder(Errand).decode


class Visitor:
    def __init__(self, opening: letters.Open, write: Callable[[letters.ToSocket], None]) -> None:
        self.code, self.player, self.name = opening.code, opening.player, opening.name
        self.form = MSGPACK if opening.binary else JSON
        self.unlimited = opening.unlimited
        self.closed = False
        self._stay = opening.stay
        self._write = write
        self._door: Door | None = None

    def send(self, frame: bytes, urgent: bool = True) -> None:
        self._write(letters.Frame(self._stay, frame, urgent))

    def refuse(self, refusal: Refused, id: int | None) -> None:
        self.send(self.form.encode(refusal.reply(id)))

    def entered(self, door: Door, member: Member) -> None:
        self._door = door
        watch, m = member.viewer is None, member
        self._write(letters.Entered(self._stay, watch, m.seated, m.joined_ms, m.seq, m.epoch))

    def exited(self, code: str, why: str | None) -> None:
        self._door = None
        self._write(letters.Exited(self._stay, why))

    def moved(self, code: str, member: Member) -> None:
        self._door = None
        self._write(letters.Gone(self._stay))

    def close(self) -> None:
        self.closed = True
        if self._door:
            self._door.drop(self)


class Visitors:
    def __init__(self, hall: Hall, post: Post) -> None:
        self._hall = hall
        self._post = post
        self._by_node: dict[str, dict[int, Visitor]] = {}

    def take(self, node: str, letter: letters.ToOwner) -> None:
        visitors = self._by_node.setdefault(node, {})
        if isinstance(letter, letters.Open):
            visitors[letter.stay] = Visitor(letter, partial(self._post.send, node))
        elif isinstance(letter, letters.Drop):
            if letter.stay in visitors:
                visitors.pop(letter.stay).close()
        elif letter.stay not in visitors:
            self.send_away(node, letter.stay)
        else:
            self._serve(node, visitors[letter.stay], letter)

    def lost(self, node: str) -> None:
        for stay in list(self._by_node.get(node, ())):
            self.send_away(node, stay)
        self._by_node.pop(node, None)

    def send_away(self, node: str, stay: int) -> None:
        if visitor := self._by_node[node].pop(stay, None):
            visitor.close()
        self._post.send(node, letters.Gone(stay))

    def _serve(
        self, node: str, visitor: Visitor, letter: letters.Ask | letters.Send | letters.Return
    ) -> None:
        host = self._hall.here(visitor.code)
        if host is None:
            self._hall.load_soon(visitor.code)
            self.send_away(node, letter.stay)
        elif isinstance(letter, letters.Return):
            r = letter
            rejoin = Rejoin(id=0, watch=r.watch, since=r.seq, epoch=r.epoch, joined_ms=r.joined_ms)
            host.obey(visitor, rejoin)
        elif isinstance(letter, letters.Send):
            host.obey(visitor, _read_errand(letter.errand))
        else:
            command = read_command(letter.command, MSGPACK)
            assert isinstance(command, commands.Join | commands.RoomCommand)
            host.obey(visitor, command)
