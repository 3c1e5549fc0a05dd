"""Who a caller is: a guest, or a studio's own player."""

from cardhall_protocol.errors import Code, Refused
from cardhall_server.gateway.addresses import Address
from cardhall_server.gateway.guests import GuestTokens, Identity
from cardhall_server.gateway.jwt_verifier import JwtVerifier
from cardhall_server.gateway.token_bucket import too_many
from cardhall_server.runtime.context import NodeContext


class Authenticator:
    """Checks tokens and makes new guests, for sockets and HTTP alike."""

    def __init__(self, context: NodeContext, signing_key: bytes, jwt: JwtVerifier | None) -> None:
        self._context = context
        self._guests = GuestTokens(signing_key, context.random, context.settings.name_length)
        self._jwt = jwt

    def verify(self, token: str) -> Identity:
        if self._context.settings.guests and (guest := self._guests.verify(token)):
            return guest
        if self._jwt:
            return self._jwt.verify(token)
        message = "This server did not issue that token. Give a `name` instead, for a new one."
        raise Refused(Code.BAD_TOKEN, message)

    def new_guest(self, address: Address, name: str) -> Identity:
        if not self._context.settings.guests:
            message = "This server takes no guests. Sign in, and give that `token`."
            raise Refused(Code.FORBIDDEN, message, reason="no_guests")
        guest = self._guests.issue(name)
        if not (address.unlimited or address.guests.take(self._context.now_ms())):
            raise too_many("guests", "Your address has made too many guests. Keep your token.")
        return guest
