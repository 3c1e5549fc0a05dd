"""Keeps the two seconds for a command that had spent part of them before it reached its room."""

import asyncio

from cardhall_protocol.codec import Form
from cardhall_protocol.errors import unavailable
from cardhall_server.frames import heading_of, without_id
from cardhall_server.hall.client import Send


class Overdue:
    def __init__(self, form: Form, write: Send) -> None:
        self._form = form
        self._write = write
        # By id: the timer that will answer in the room's place, or None once it has.
        self.watched: dict[int, asyncio.TimerHandle | None] = {}

    def watch(self, id: int, deadline: float) -> None:
        self.watched[id] = asyncio.get_running_loop().call_at(deadline, self._answer, id)

    def pass_on(self, frame: bytes, urgent: bool = True) -> None:
        if not self.watched:
            self._write(frame, urgent)
            return
        heading = heading_of(frame, self._form)
        if heading.id not in self.watched:
            self._write(frame)
        elif timer := self.watched.pop(heading.id):
            timer.cancel()
            self._write(frame)
        elif heading.moves_the_room_on:
            self._write(without_id(frame, self._form))

    def _answer(self, id: int) -> None:
        self.watched[id] = None
        self._write(self._form.encode(unavailable().reply(id)))
