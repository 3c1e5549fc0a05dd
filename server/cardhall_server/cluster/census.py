"""Asking nodes about themselves, and asking one to drain."""

import asyncio
from collections.abc import Iterable
from itertools import count
from typing import Protocol

from cardhall_server.cluster.letters import Account, Inquiry, ToNode
from cardhall_server.cluster.post import Post
from cardhall_server.meters import Figures

_PATIENCE_SECONDS = 1


class Staff(Protocol):
    """The node itself."""

    def figures(self) -> Figures: ...

    def begin_draining(self) -> None: ...


class Census:
    def __init__(self, post: Post, staff: Staff) -> None:
        self._post = post
        self._staff = staff
        self._numbers = count(1)
        self._awaited: dict[int, asyncio.Future[Figures]] = {}

    async def ask(self, node: str, drain: bool = False) -> Figures | None:
        """None if the node doesn't answer in time."""
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        self._post.send(node, Inquiry(number, drain))
        try:
            return await asyncio.wait_for(self._awaited[number], _PATIENCE_SECONDS)
        except TimeoutError:
            return None
        finally:
            del self._awaited[number]

    async def ask_all(self, nodes: Iterable[str]) -> list[Figures | None]:
        return await asyncio.gather(*map(self.ask, nodes))

    def take(self, sender: str, letter: ToNode) -> None:
        if isinstance(letter, Inquiry):
            if letter.drain:
                self._staff.begin_draining()
            self._post.send(sender, Account(letter.number, self._staff.figures()))
        elif (awaited := self._awaited.get(letter.number)) and not awaited.done():
            awaited.set_result(letter.figures)
