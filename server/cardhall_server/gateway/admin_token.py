"""Whether a bearer token is the admin's, and the limit on guessing it."""

import hmac
from enum import Enum, auto

from cardhall_protocol.errors import Refused
from cardhall_server.gateway.addresses import Address
from cardhall_server.gateway.dispatcher import Dispatcher


class Verdict(Enum):
    """What a bearer token is, as the admin's."""

    RIGHT = auto()
    WRONG = auto()
    UNCHECKED = auto()  # its address has guessed too often, so a right one gets this too


def judge_admin_token(dispatcher: Dispatcher, address: Address, bearer: str) -> Verdict:
    token = dispatcher.context.settings.admin_token
    if not (token and bearer) or _is_a_players(dispatcher, bearer, token):
        return Verdict.WRONG
    if not (address.unlimited or address.wrong_tokens.take(dispatcher.context.now_ms(), tokens=0)):
        return Verdict.UNCHECKED
    # A header is read as Latin-1, which gives its bytes back.
    if hmac.compare_digest(bearer.encode("latin-1"), token.encode()):
        return Verdict.RIGHT
    address.wrong_tokens.charge(1)
    return Verdict.WRONG


def _is_a_players(dispatcher: Dispatcher, bearer: str, admin_token: str) -> bool:
    """A player's token has three parts, also when it has expired or its key is gone."""
    if bearer.count(".") != 2:
        return False
    if admin_token.count(".") != 2:
        return True
    try:
        dispatcher.auth.verify(bearer)
    except Refused as refusal:
        return refusal.reason == "expired" and bearer != admin_token
    return bearer != admin_token
