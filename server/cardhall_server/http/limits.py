"""Limits on all of an address's HTTP requests, whichever route, file or error they lead to."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardhall_protocol.errors import Refused
from cardhall_server.gateway.addresses import Address
from cardhall_server.http import api
from cardhall_server.http.caller import ADDRESS, HttpCaller
from cardhall_server.node import Node
from cardhall_server.runtime.token_bucket import TokenBucket, too_many

MOST_UNREAD_BYTES = 8 * 1024 * 1024
# On top of `--requests-per-second`: the page has some forty files, and a class may load it at once.
FILES_PER_SECOND, FILES_AT_ONCE = 200, 4000

_PROBES = "/healthz", "/readyz"


@dataclass(slots=True)
class _Usage:
    """What one address has asked for."""

    requests: TokenBucket
    unread_bytes: int = 0


class HttpLimits:
    """Middleware that refuses an address which floods the node, or doesn't read its replies."""

    def __init__(self, app: ASGIApp, node: Node) -> None:
        self._app, self._node = app, node
        self._usage: WeakKeyDictionary[Address, _Usage] = WeakKeyDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        host = request.client.host if request.client else ""
        address = scope[ADDRESS] = self._node.addresses.enter(host)
        usage = self._usage_of(address)

        async def send_counted(message: Message) -> None:
            if not (size := len(message.get("body", b""))):
                return await send(message)
            usage.unread_bytes += size
            try:
                # A server takes a message only once the one before has gone out.
                await send({**message, "more_body": True})
                return await send({**message, "body": b""})
            finally:
                usage.unread_bytes -= size

        try:
            refusal = None if address.unlimited else self._refusal(usage)
            if refusal is None or self._is_exempt(request):
                return await self._app(scope, receive, send_counted)
            self._node.context.metrics.refusals[refusal.code] += 1
            self._node.context.metrics.http_requests["429"] += 1
            response = api.router.refuse(refusal)
            # With the connection go the requests that were sent ahead on it.
            response.headers["Connection"] = "close"
            return await response(scope, receive, send)
        finally:
            self._node.addresses.leave(address)

    def _usage_of(self, address: Address) -> _Usage:
        if address not in self._usage:
            rate = self._node.context.settings.requests_per_second
            bucket = TokenBucket(rate + FILES_PER_SECOND, 2 * rate + FILES_AT_ONCE)
            self._usage[address] = _Usage(bucket)
        return self._usage[address]

    def _refusal(self, usage: _Usage) -> Refused | None:
        if usage.unread_bytes >= MOST_UNREAD_BYTES:
            return too_many("unread_replies", "Read your earlier replies before you ask for more.")
        if not usage.requests.take(self._node.context.now_ms()):
            return too_many("requests", "Your address sends too many requests.", 1000)
        return None

    def _is_exempt(self, request: Request) -> bool:
        """A balancer may share the address of a flood, and must not take the node for dead."""
        is_probe = request.scope["path"].removeprefix(request.scope.get("root_path", "")) in _PROBES
        return is_probe or HttpCaller(self._node, request).is_admin
