"""The checkable shuffle, which the server runs to deal and clients run again to check."""

import hashlib
import hmac
from collections.abc import Sequence

from cardhall_engine.cards import Cards


def commitment(pool: str, secret: str) -> str:
    """The hash that the server publishes before a deal, to bind itself to its hex `secret`."""
    return hashlib.sha256(f"cards-v1|commit|{pool}|{secret}".encode()).hexdigest()


def shuffled(deck: Cards, pool: str, secret: str, entropy: Sequence[str]) -> Cards:
    """Shuffle `deck` into the order that the secret and the players' entropy determine."""
    prefix = f"cards-v1|deck|{pool}|{len(deck)}|{','.join(entropy)}|"
    keyed = hmac.new(bytes.fromhex(secret), prefix.encode(), "sha256")

    def place(number: int) -> bytes:
        digest = keyed.copy()
        digest.update(b"%d" % number)
        return digest.digest()

    return tuple(deck[number] for number in sorted(range(len(deck)), key=place))


def dealt(cards: Cards, seats: int) -> tuple[Cards, ...]:
    """The hands that `cards` make, given out one at a time from seat 0."""
    return tuple(cards[seat::seats] for seat in range(seats))
