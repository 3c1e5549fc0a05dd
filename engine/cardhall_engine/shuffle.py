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


def reshuffled(cards: Cards, pool: str, number: int, secret: str, entropy: Sequence[str]) -> Cards:
    """A round's `number`th shuffle after its deal. It doesn't depend on the order of `cards`."""
    return shuffled(tuple(sorted(cards)), f"{pool}/{number}", secret, entropy)


def dealt(cards: Cards, counts: Sequence[int]) -> tuple[Cards, ...]:
    """Give out `cards` one at a time from seat 0, passing over each hand that has its count."""
    hands: list[list[str]] = [[] for _ in counts]
    turns = [
        hands[seat] for n in range(max(counts)) for seat, most in enumerate(counts) if n < most
    ]
    for hand, card in zip(turns, cards, strict=False):
        hand.append(card)
    return tuple(map(tuple, hands))
