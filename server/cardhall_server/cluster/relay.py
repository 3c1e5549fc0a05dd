"""Gives a socket the door to any room, whichever node owns it."""

from collections.abc import Callable
from itertools import count

from cardhall_server.cluster import letters
from cardhall_server.cluster.census import Census, Staff
from cardhall_server.cluster.post import Post
from cardhall_server.cluster.stay import Stay
from cardhall_server.cluster.visitors import Visitors
from cardhall_server.hall.client import Client, Door, Member
from cardhall_server.hall.hall import Hall
from cardhall_server.hall.host import Host
from cardhall_server.logs import log_fault
from cardhall_server.world import World


class Relay:
    def __init__(
        self, world: World, hall: Hall, staff: Staff, roll_changed: Callable[[str, bool], None]
    ) -> None:
        self.roll_changed = roll_changed
        self.post = Post(world, hall.lease.node, self)
        self.visitors = Visitors(hall, self.post)
        self.census = Census(self.post, staff)
        self.stays: dict[tuple[Client, str], Stay] = {}
        self._world = world
        self._hall = hall
        self._numbers = count(1)
        self._by_number: dict[int, Stay] = {}

    async def door(self, client: Client, code: str) -> Door | None:
        """To be used before anything is awaited."""
        if (client, code) not in self.stays:
            found = await self._hall.find(code)
            if (client, code) not in self.stays:
                if not isinstance(found, str):
                    return found
                self._stay(client, code).begin(found)
        return self.stays[client, code]

    def follow(self, client: Client, code: str, member: Member) -> Door:
        """Keep a socket in a room that has left this node."""
        stay = self._stay(client, code)
        stay.member = member
        stay.mend()
        return stay

    def beat(self, present: list[str]) -> None:
        self.post.beat(present)
        for node in sorted({stay.owner or "" for stay in self._by_number.values()} - set(present)):
            self.lost(node)

    # For the post.

    def take(self, sender: str, batch: list[letters.Mail]) -> None:
        touched: dict[Stay, None] = {}
        for letter in batch:
            if isinstance(letter, letters.ToNode):
                self.census.take(sender, letter)
                continue
            try:
                if isinstance(letter, letters.ToOwner):
                    self.visitors.take(sender, letter)
                elif stay := self._by_number.get(letter.stay):
                    touched[stay] = None
                    stay.take(letter)
            except Exception as error:
                log_fault("letter_failed", error)
                if isinstance(letter, letters.ToOwner):
                    self.visitors.send_away(sender, letter.stay)
                elif stay:
                    stay.mend()
        for stay in touched:
            stay.settle()

    def lost(self, sender: str) -> None:
        self.visitors.lost(sender)
        for stay in [stay for stay in self._by_number.values() if stay.owner == sender]:
            stay.mend()

    # For the stays.

    async def owner_of(self, code: str) -> str | None:
        """It may be this node. The stay then goes on by letters that never leave the process."""
        found = await self._hall.find(code)
        return self._hall.lease.node if isinstance(found, Host) else found

    def open(self, stay: Stay, owner: str) -> int:
        number, c = next(self._numbers), stay.client
        self._by_number[number] = stay
        self.write(
            owner, letters.Open(number, stay.code, c.player, c.name, c.form.binary, c.unlimited)
        )
        return number

    def write(self, owner: str, letter: letters.ToOwner) -> None:
        self.post.send(owner, letter)

    def hang_up(self, owner: str, number: int) -> None:
        del self._by_number[number]
        self.write(owner, letters.Drop(number))

    def forget(self, stay: Stay) -> None:
        if self.stays.get((stay.client, stay.code)) is stay:
            del self.stays[stay.client, stay.code]

    def _stay(self, client: Client, code: str) -> Stay:
        stay = self.stays[client, code] = Stay(self._world, self, client, code)
        return stay
