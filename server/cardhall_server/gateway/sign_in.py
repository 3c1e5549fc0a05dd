"""Who a caller is: a guest, or a studio's own player.

A guest's token is its id and name, signed with a key that the store keeps. So nothing is stored for
a guest, and a token holds after a restart.
"""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode

from cardhall_protocol.errors import Code, Refused
from cardhall_server.gateway.addresses import Address
from cardhall_server.gateway.identity import Identity, read_name, signed_name
from cardhall_server.gateway.jwt_verifier import JwtVerifier
from cardhall_server.runtime.context import NodeContext
from cardhall_server.runtime.token_bucket import too_many


class Authenticator:
    """Checks tokens and makes new guests, for sockets and HTTP alike."""

    def __init__(self, context: NodeContext, signing_key: bytes, jwt: JwtVerifier | None) -> None:
        self._context = context
        self._signing_key = signing_key
        self._jwt = jwt

    def verify(self, token: str) -> Identity:
        claims, _, signature = token.rpartition(".")
        ours = hmac.compare_digest(signature.encode(), self._signature(claims).encode())
        if ours and self._context.settings.guests:
            player, encoded = claims.split(".")
            name = urlsafe_b64decode(f"{encoded}==").decode()
            longest = max(len(name), self._context.settings.name_length)
            return Identity(player, signed_name(name, player, longest), token)
        if self._jwt:
            return self._jwt.verify(token)
        message = "This server did not issue that token. Give a `name` instead, for a new one."
        raise Refused(Code.BAD_TOKEN, message)

    def new_guest(self, address: Address, name: str) -> Identity:
        context, settings = self._context, self._context.settings
        if not settings.guests:
            message = "This server takes no guests. Sign in, and give that `token`."
            raise Refused(Code.FORBIDDEN, message, reason="no_guests")
        name = read_name(name, settings.name_length)
        if not (address.unlimited or address.guests.take(context.now_ms())):
            raise too_many("guests", "Your address has made too many guests. Keep your token.")
        player = _text(context.random.randbytes(9))
        claims = f"{player}.{_text(name.encode())}"
        return Identity(player, name, f"{claims}.{self._signature(claims)}")

    def _signature(self, claims: str) -> str:
        return _text(hmac.digest(self._signing_key, f"guest|{claims}".encode(), "sha256"))


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
