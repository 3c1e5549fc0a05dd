"""One request's dealings with the node: who is calling, and its errands to rooms."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from typing import TypeVar

from msgspec import msgpack
from msgspec.structs import replace
from starlette.requests import Request

from cardhall_protocol.codec import MSGPACK
from cardhall_protocol.errors import Code, Refused
from cardhall_server.desk.addresses import Address
from cardhall_server.desk.guests import Identity
from cardhall_server.desk.origins import is_own_page
from cardhall_server.frames import heading_of
from cardhall_server.hall.client import Door, Member
from cardhall_server.hall.errands import Errand, Report
from cardhall_server.node import Node
from cardhall_server.store.base import StoreError

COOKIE = "cardhall"

_RETRY_SECONDS = 0.1
_read_report = msgpack.Decoder(Report).decode

T = TypeVar("T")


class Visit:
    """To the desk and the rooms, a client that is gone again after its replies."""

    def __init__(self, node: Node, request: Request, address: Address) -> None:
        self.node, self.desk, self.world = node, node.desk, node.world
        self.address, self.unlimited = address, address.unlimited
        self.player = self.name = self.token = ""
        self.form, self.closed = MSGPACK, False
        self.rooms: dict[str, Door] = {}
        self.no_say_in: dict[str, str] = {}
        self.joining: dict[str, int] = {}
        # For the reply.
        self.last_report: Report | None = None
        self.sets_cookie = False
        self._request = request
        self._ids = count(1)
        self._replies: dict[int | None, asyncio.Future[bytes | Refused]] = {}

    @property
    def bearer(self) -> str:
        words = self._request.headers.get("authorization", "").split(maxsplit=1)
        return words[1].strip() if len(words) == 2 and words[0].lower() == "bearer" else ""

    @property
    def is_admin(self) -> bool:
        token = self.world.settings.admin_token
        # A header is read as Latin-1, which gives its bytes back.
        return token != "" and hmac.compare_digest(self.bearer.encode("latin-1"), token.encode())

    @property
    def may_use_cookie(self) -> bool:
        """A browser sends a cookie along for a page of any origin on the same site."""
        headers = self._request.headers
        page = headers.get("origin") or headers.get("referer")
        unprompted = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return unprompted and (page is None or is_own_page(page, headers.get("host", "")))

    def recognise(self, token: str = "") -> bool:
        """Learn who is calling. A cookie that holds no more counts as none."""
        if token := token or self.bearer:
            self.become(self.desk.recognise(token))
        elif len(self._request.headers.get("authorization", "").split()) == 1:
            raise Refused(Code.BAD_TOKEN, "The header is `Authorization: Bearer TOKEN`.")
        elif self.may_use_cookie and (cookie := self._request.cookies.get(COOKIE)):
            try:
                self.become(self.desk.recognise(cookie))
            except Refused as refusal:
                # A studio's player must not go on as a new guest.
                if refusal.reason == "expired":
                    raise
        return self.player != ""

    def insist_on_player(self, token: str = "") -> None:
        if self.recognise(token):
            return
        if COOKIE in self._request.cookies and not self.may_use_cookie:
            message = "A page of another origin can't use the cookie. Send a bearer token."
            raise Refused(Code.FORBIDDEN, message, reason="other_origin")
        message = "Join first, and then send that cookie or `Authorization: Bearer TOKEN`."
        raise Refused(Code.BAD_TOKEN, message)

    def become(self, who: Identity) -> None:
        self.player, self.name, self.token = who

    async def ask(self, code: str, errand: Errand) -> Report:
        return await self.ask_at(partial(self.desk.door, self, code), errand)

    async def ask_at(self, find_door: Callable[[], Awaitable[Door]], errand: Errand) -> Report:
        async def attempt() -> Report:
            door, id = await find_door(), next(self._ids)
            self._replies[id] = asyncio.get_running_loop().create_future()
            door.obey(self, replace(errand, id=id))
            reply = await self._replies[id]
            if isinstance(reply, Refused):
                raise reply
            return _read_report(reply)

        self.last_report = await insist(attempt)
        return self.last_report

    # For the rooms.

    def send(self, frame: bytes, urgent: bool = True) -> None:
        self._settle(heading_of(frame, self.form).id, frame)

    def refuse(self, refusal: Refused, id: int | None) -> None:
        self._settle(id, refusal)

    def entered(self, door: Door, member: Member) -> None:
        raise AssertionError("an errand makes no member")

    def exited(self, code: str, why: str | None) -> None:
        raise AssertionError("an errand makes no member")

    def moved(self, code: str, member: Member) -> None:
        raise AssertionError("an errand makes no member")

    def _settle(self, id: int | None, reply: bytes | Refused) -> None:
        if not self._replies[id].done():
            self._replies[id].set_result(reply)


async def insist(attempt: Callable[[], Awaitable[T]]) -> T:
    """Until the outcome is known, or the request's time is up.

    A caller who names no prompt can't safely send a move again, but this node can.
    """
    while True:
        try:
            return await attempt()
        except Refused as refusal:
            if refusal.code != Code.UNAVAILABLE:
                raise
        except StoreError:
            pass
        await asyncio.sleep(_RETRY_SECONDS)
